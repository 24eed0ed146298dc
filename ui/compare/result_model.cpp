#include "ui/compare/result_model.h"

#include "core/analysis/seed_results.h"
#include "core/forecast/outlook.h"
#include "core/project/edits.h"
#include "ui/base/qt_text.h"
#include "ui/lab/run_text.h"
#include "ui/runs/run_model.h"
#include "ui/theme/theme.h"
#include "ui/widgets/basics.h"

namespace lrlab::ui {
namespace {

QString outcomeWord(const RunResult& result) {
    if (!result.done()) {
        return result.started ? QObject::tr("running…") : QObject::tr("waiting…");
    }
    if (result.failure) {
        return QObject::tr("failed");
    }
    return result.isComplete() ? QObject::tr("diverged") : QObject::tr("stopped");
}

} // namespace

ResultModel::Row ResultModel::rowOf(const RunEntry& entry) const {
    const RunResult& result = *entry.result;
    const SeedResults results = resultsOf(entry.seeds());
    const Spread training = spreadOverSeeds(entry.seeds(), lateTrainingLoss);
    const Cell missing{"–", qInf()};
    Row row{entry.number, runColor(lab_, entry), entry.visible, wentWrong(result)};
    row.cells[Number] = {QString("#%1").arg(entry.number), entry.number};
    const QString name = runTitle(entry) + methodSuffix(lab_, entry);
    row.cells[Name] = {name, name.toLower()};
    row.cells[ValidationLoss] =
        !result.series(metric::validationLoss).empty() ||
                (result.plan && result.plan->taskInfo.data.validationRows > 0)
            ? Cell{qt((result.averageIsBetter() ? "EMA " : "") + spreadText(results.loss)), results.loss.mean}
            : missing;
    if (results.loss.count == 0) {
        // A run elsewhere may take weeks, and is looked at long before its end.
        const std::optional<double> latest =
            entry.log ? result.series(metric::validationLoss).last() : std::nullopt;
        row.cells[ValidationLoss] = {
            latest ? qt(lossText(*latest)) + ", " + outcomeWord(result) : outcomeWord(result), qInf()};
    }
    const Spread& accuracy = results.accuracy;
    row.cells[Accuracy] =
        accuracy.count == 0
            ? Cell{"–", -1.0}
            : Cell{qt(cat(fixed(100 * accuracy.mean, 1),
                          accuracy.count > 1 ? " ± " + fixed(100 * accuracy.deviation, 1) : "", "%")),
                   accuracy.mean};
    for (std::size_t column = RootMeanSquare; const std::string_view name : metric::ofRegression) {
        const Spread spread = spreadOverSeeds(entry.seeds(), [name](const RunResult& seed) {
            return seed.score() ? seed.finalValue(seed.judged(name)) : std::nullopt;
        });
        row.cells.at(column++) =
            spread.count == 0 ? Cell{"–", name == metric::explained ? -qInf() : qInf()}
                              : Cell{qt(brief(spread.mean, 4) +
                                        (spread.count > 1 ? " ± " + gapText(spread.deviation, 1) : "")),
                                     spread.mean};
    }
    row.cells[TrainingLoss] =
        training.count == 0 ? missing : Cell{qt(lossText(training.mean)), training.mean};
    const std::optional<double> peak = peakRateOf(result);
    row.cells[Peak] = peak ? Cell{qt(brief(*peak)), *peak} : missing;
    row.cells[Steps] = {qt(grouped(result.steps())), static_cast<double>(result.steps())};
    if (entry.log && entry.log->roles().countsEpochs && !entry.log->settings.choices.epochSteps) {
        row.cells[Steps].text = qt(counted(result.steps() / entry.log->placing().stride, "epoch"));
    }
    row.cells[Seconds] =
        result.isTimed() ? Cell{qt(timeSpan(result.clock.seconds())), result.clock.seconds()} : missing;
    if (result.forecast) {
        const Estimate last = lastEstimateOf(result);
        row.cells[ValidationLoss] = missing;
        row.cells[result.forecast->isValidated ? ValidationLoss : TrainingLoss] = {qt("≈ " + last.text()),
                                                                                   last.value};
        row.cells[Peak] =
            entry.design ? Cell{qt(brief(designPeak(*entry.design))), designPeak(*entry.design)} : missing;
        row.cells[Seeds] = missing;
        return row;
    }
    const Step seeds = std::ssize(entry.seeds());
    row.cells[Seeds] = {
        qt(results.diverged > 0 && seeds > 1 ? cat(seeds - results.diverged, " of ", seeds) : cat(seeds)),
        static_cast<double>(seeds)};
    return row;
}

void ResultModel::refresh() {
    std::vector<Row> rows;
    rows.reserve(lab_.runs().size());
    for (const RunEntry& entry : lab_.runs()) {
        rows.push_back(rowOf(entry));
    }
    if (!std::ranges::equal(rows, rows_, {}, &Row::number, &Row::number)) {
        beginResetModel();
        rows_ = std::move(rows);
        endResetModel();
        return;
    }
    for (int row = 0; row < rowCount(); ++row) {
        if (std::exchange(rows_[row], rows[row]) != rows[row]) {
            emit dataChanged(index(row, 0), index(row, ColumnCount - 1));
        }
    }
}

bool ResultModel::isUsed(Column column) const {
    const auto anyHas = [this](Column wanted) {
        return std::ranges::any_of(rows_, [&](const Row& row) { return row.cells.at(wanted).text != "–"; });
    };
    if (column == Accuracy) {
        return anyHas(Accuracy) || !anyHas(RootMeanSquare);
    }
    return column < RootMeanSquare || column > Explained || anyHas(RootMeanSquare);
}

int ResultModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(rows_.size());
}

int ResultModel::columnCount(const QModelIndex& parent) const { return parent.isValid() ? 0 : ColumnCount; }

QVariant ResultModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) {
        return {};
    }
    const Row& row = rows_.at(static_cast<std::size_t>(index.row()));
    const Cell& cell = row.cells.at(static_cast<std::size_t>(index.column()));
    switch (role) {
    case Qt::DisplayRole:
    case Qt::EditRole: return cell.text;
    case sortRole: return cell.order;
    case Qt::ToolTipRole: return index.column() == Name ? toolTipText(cell.text) : QVariant();
    case Qt::DecorationRole: return index.column() == Name ? swatch(row.color) : QVariant();
    case Qt::CheckStateRole:
        return index.column() == Number ? (row.visible ? Qt::Checked : Qt::Unchecked) : QVariant();
    case Qt::ForegroundRole:
        return row.wentWrong && index.column() == ValidationLoss ? colors().danger : QVariant();
    case Qt::TextAlignmentRole:
        return static_cast<int>(Qt::AlignVCenter | (index.column() > Name ? Qt::AlignRight : Qt::AlignLeft));
    default: return {};
    }
}

QVariant ResultModel::headerData(int section, Qt::Orientation orientation, int role) const {
    const std::array<std::pair<QString, QString>, ColumnCount> columns{
        {{tr("Run"), tr("A tick shows the run in the plots")},
         {tr("Name"), tr("Double-click to rename")},
         {tr("Val loss"), tr("After the last step: the mean ± the standard deviation over its seeds")},
         {tr("Accuracy"), tr("On the validation data, after the last step")},
         {tr("RMSE"), tr("The root of the mean squared error on the validation data, in the target's units")},
         {tr("MAE"), tr("The mean size of the error on the validation data, in the target's units")},
         {tr("R²"), tr("The share of the validation targets' variance that is explained")},
         {tr("Train loss"), tr("The mean over the last 5% of the steps")},
         {tr("Peak"), tr("The highest rate of any group")},
         {tr("Steps"), tr("How many it took")},
         {tr("Time"), tr("Of one seed, with its trunk's for a fork")},
         {tr("Seeds"), tr("How many of its seeds finished")}}};
    if (orientation != Qt::Horizontal || section < 0 || section >= ColumnCount) {
        return {};
    }
    switch (role) {
    case Qt::DisplayRole: return columns.at(section).first;
    case Qt::ToolTipRole: return columns.at(section).second;
    case Qt::TextAlignmentRole:
        return static_cast<int>(Qt::AlignVCenter | (section > Name ? Qt::AlignRight : Qt::AlignLeft));
    case Qt::InitialSortOrderRole:
        return section == Accuracy || section == Explained ? Qt::DescendingOrder : Qt::AscendingOrder;
    default: return {};
    }
}

Qt::ItemFlags ResultModel::flags(const QModelIndex& index) const {
    return QAbstractTableModel::flags(index)
        .setFlag(Qt::ItemIsUserCheckable, index.column() == Number)
        .setFlag(Qt::ItemIsEditable, index.column() == Name);
}

bool ResultModel::setData(const QModelIndex& index, const QVariant& value, int role) {
    return index.isValid() && index.column() == (role == Qt::EditRole ? Name : Number) &&
           value != data(index, role) && editThroughView(lab_, numberAt(index.row()), value, role);
}

} // namespace lrlab::ui
