#include "ui/compare/compare_page.h"

#include "core/analysis/seed_results.h"
#include "core/lab/forecast_cards.h"
#include "core/project/differences.h"
#include "core/store/report_table.h"
#include "ui/base/qt_text.h"
#include "ui/compare/result_model.h"
#include "ui/lab/run_text.h"
#include "ui/pages/page_tabs.h"
#include "ui/plotting/plot_parts.h"
#include "ui/runs/run_commands.h"
#include "ui/widgets/plain_table.h"

#include <QHeaderView>
#include <QSortFilterProxyModel>
#include <QTableWidget>

#include <ranges>

namespace lrlab::ui {
namespace {

constexpr Step seedsToSettle = 5;
constexpr std::size_t mostRivals = 4;

/// Says in the column's title how it is sorted, since the style's arrow would cover the text.
class SortedResults : public QSortFilterProxyModel {
public:
    using QSortFilterProxyModel::QSortFilterProxyModel;

    QVariant headerData(int section, Qt::Orientation orientation, int role) const override {
        const QVariant plain = QSortFilterProxyModel::headerData(section, orientation, role);
        const bool marked =
            role == Qt::DisplayRole && orientation == Qt::Horizontal && section == sortColumn();
        return marked ? plain.toString() + (sortOrder() == Qt::AscendingOrder ? " ↑" : " ↓") : plain;
    }
    void sort(int column, Qt::SortOrder order) override {
        QSortFilterProxyModel::sort(column, order);
        emit headerDataChanged(Qt::Horizontal, 0, columnCount() - 1);
    }
};

} // namespace

ComparePage::ComparePage(const PageContext& context)
    : lab_(context.lab), tabs_(context.tabs), model_(new ResultModel(lab_, this)),
      sorted_(new SortedResults(this)), results_(new QTableView), heading_(makeHeading({})),
      differences_(new QTableWidget), verdict_(makeVerdict("compareVerdict")),
      repeat_(makeButton(
          "repeatRivals", "", {},
          tr("Trains the designs again under further seeds, to tell a real difference from luck"))) {
    setUpResults();
    const auto* commands = new RunCommands(
        context.document, lab_, results_, [this] { return selected(); },
        [this] { results_->edit(results_->currentIndex().siblingAtColumn(ResultModel::Name)); });
    connect(commands, &RunCommands::problem, this, &Page::problem);
    connect(commands, &RunCommands::notice, this, &Page::notice);
    connect(commands, &RunCommands::removed, this, &Page::undoOffered);
    connect(commands, &RunCommands::replayWanted, this, &Page::replayWanted);
    setUpTable(differences_, "differences", tr("What differs"));
    differences_->setEditTriggers(QAbstractItemView::NoEditTriggers);
    differences_->setSelectionMode(QAbstractItemView::NoSelection);
    differences_->horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    differences_->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    differences_->horizontalHeader()->setMinimumSectionSize(
        fontMetrics().horizontalAdvance("momentum.values") + 16);
    differences_->setWordWrap(true);
    differences_->verticalHeader()->setMinimumSectionSize(
        differences_->verticalHeader()->defaultSectionSize());
    differences_->verticalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
    connect(differences_->horizontalHeader(), &QHeaderView::sectionResized, differences_,
            &QTableView::resizeRowsToContents);

    QBoxLayout* top = makeBox(QBoxLayout::LeftToRight, {}, 8);
    top->addWidget(makeHeading(tr("Results")), 1);
    top->addWidget(makeTableButton());
    QBoxLayout* answer = makeBox(QBoxLayout::LeftToRight, {}, 12);
    answer->addWidget(verdict_, 1);
    answer->addWidget(repeat_);
    QBoxLayout* column = makeBox(QBoxLayout::TopToBottom, {14, 8, 14, 8}, 4, this);
    column->addLayout(top);
    column->addWidget(results_, 5);
    column->addSpacing(6);
    column->addWidget(heading_);
    column->addWidget(differences_, 4);
    column->addLayout(answer);
    setFocusProxy(results_);

    connect(repeat_, &QPushButton::clicked, this, [this] {
        for (const int number : std::vector(rivals_)) {
            plot().attempt([&] { lab_.forks().repeat(number, seedsToSettle); });
        }
    });
    connect(results_->selectionModel(), &QItemSelectionModel::selectionChanged, this, &ComparePage::refresh,
            Qt::QueuedConnection);
    connect(results_->horizontalHeader(), &QHeaderView::sortIndicatorChanged, this, &ComparePage::refresh,
            Qt::QueuedConnection);
    connect(&lab_, &Lab::runsChanged, this, &ComparePage::refresh);
    connect(&lab_, &Lab::updated, this, &ComparePage::refresh);
}

Plot& ComparePage::plot() const { return tabs_.page("train").plot(); }

QPushButton* ComparePage::makeTableButton() {
    QPushButton* button =
        makeButton("reportTable", "link", tr("Copy or save ▾"),
                   tr("The means and deviations of the selected runs, or else of the ticked ones"));
    auto* menu = new QMenu(button);
    button->setMenu(menu);
    const auto add = [&](const char* name, const QString& text, const std::function<void()>& act) {
        menu->addAction(text, this,
                        [this, act] {
                            compared().empty()
                                ? emit problem(tr("Tick or select the runs that the table is to hold."))
                                : act();
                        })
            ->setObjectName(name);
    };
    const auto tableIn = [this](ReportFormat format) {
        std::vector<ReportedRun> runs;
        for (const RunEntry* entry : compared()) {
            runs.push_back({reportedName(lab_, *entry).toStdString(), entry->seeds()});
        }
        return reportTable(runs, format);
    };
    for (const auto& [name, label, format] : {std::tuple("copyCsv", "&CSV", ReportFormat::Csv),
                                              {"copyMarkdown", "&Markdown", ReportFormat::Markdown},
                                              {"copyLatex", "&LaTeX", ReportFormat::Latex}}) {
        add(name, tr("Copy as %1").arg(label), [this, tableIn, chosen = format] {
            QApplication::clipboard()->setText(qt(tableIn(chosen)));
            emit done(tr("Copied the table of %1").arg(qt(counted(std::ssize(compared()), "run"))));
        });
    }
    menu->addSeparator();
    add("saveTable", tr("&Save as CSV…"), [this, tableIn] {
        plot().saveTable("table.csv", [&](std::ostream& out) { out << tableIn(ReportFormat::Csv); });
    });
    add("saveResults", tr("Save &Each Seed as CSV…"), [this] {
        plot().saveTable("results.csv",
                         [this](std::ostream& out) { writeResults(out, namedRuns(compared())); });
    });
    return button;
}

void ComparePage::setUpResults() {
    setUpTable(results_, "results", tr("Results"));
    sorted_->setSourceModel(model_);
    sorted_->setSortRole(ResultModel::sortRole);
    results_->setModel(sorted_);
    results_->setSelectionBehavior(QAbstractItemView::SelectRows);
    results_->setEditTriggers(QAbstractItemView::DoubleClicked);
    results_->setSortingEnabled(true);
    results_->horizontalHeader()->setSortIndicatorShown(false);
    results_->sortByColumn(ResultModel::ValidationLoss, Qt::AscendingOrder);
    results_->horizontalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
    results_->horizontalHeader()->setSectionResizeMode(ResultModel::Name, QHeaderView::Fixed);
}

/// The names take what room is left, but stay readable when the other columns need it all.
void ComparePage::fitNames() {
    const QHeaderView* header = results_->horizontalHeader();
    const int others = header->length() - header->sectionSize(ResultModel::Name);
    results_->setColumnWidth(ResultModel::Name,
                             std::max(results_->viewport()->width() - others,
                                      fontMetrics().horizontalAdvance("One-cycle, peak 6e-3") + 40));
}

void ComparePage::resizeEvent(QResizeEvent*) { fitNames(); }

void ComparePage::showEvent(QShowEvent*) { refresh(); }

std::vector<int> ComparePage::selected() const {
    std::vector<int> numbers;
    for (const QModelIndex& index : results_->selectionModel()->selectedRows()) {
        numbers.push_back(model_->numberAt(sorted_->mapToSource(index).row()));
    }
    return numbers;
}

std::vector<const RunEntry*> ComparePage::compared() const {
    const std::vector<int> chosen = selected();
    std::vector<const RunEntry*> runs;
    for (int row = 0; row < sorted_->rowCount(); ++row) {
        const RunEntry* entry =
            lab_.runs().entry(model_->numberAt(sorted_->mapToSource(sorted_->index(row, 0)).row()));
        if (chosen.size() > 1 ? std::ranges::count(chosen, entry->number) > 0 : entry->visible) {
            runs.push_back(entry);
        }
    }
    return runs;
}

void ComparePage::refresh() {
    if (isVisible()) {
        model_->refresh();
        for (int column = 0; column < ResultModel::ColumnCount; ++column) {
            results_->setColumnHidden(column, !model_->isUsed(static_cast<ResultModel::Column>(column)));
        }
        fitNames();
        // What few runs leave over goes to their differences.
        results_->setMaximumHeight(results_->horizontalHeader()->sizeHint().height() +
                                   results_->verticalHeader()->length() +
                                   results_->verticalHeader()->defaultSectionSize());
        const std::vector<const RunEntry*> runs = compared();
        showDifferences(runs);
        showVerdict(runs);
    }
}

void ComparePage::showDifferences(std::vector<const RunEntry*> runs) {
    std::erase_if(runs, [](const RunEntry* entry) { return !entry->design; });
    decltype(differing_) source;
    std::vector<const Plan*> designs;
    for (const RunEntry* entry : runs) {
        source.emplace_back(entry->number, entry->design, runColor(lab_, *entry).rgb());
        designs.push_back(entry->design.get());
    }
    heading_->setVisible(!runs.empty());
    heading_->setText((selected().size() > 1 ? tr("What differs between the selected runs")
                                             : tr("What differs between the ticked runs"))
                          .toUpper());
    if (std::exchange(differing_, source) == source) {
        return;
    }
    std::vector<Difference> differences =
        runs.size() > 1 ? differencesOf(designs) : std::vector<Difference>();
    if (runs.size() > 1 && std::ranges::any_of(runs, &RunEntry::forkedAt)) {
        Strings steps;
        std::ranges::transform(runs, std::back_inserter(steps), [](const RunEntry* entry) {
            return entry->forkedAt > 0 ? grouped(entry->forkedAt) : "";
        });
        differences.insert(differences.begin(), {"forked at step", steps});
    }
    differences_->clear();
    differences_->setColumnCount(runs.size() > 1 ? static_cast<int>(runs.size()) + 1 : 0);
    differences_->setRowCount(static_cast<int>(differences.size()));
    differences_->setHorizontalHeaderLabels({differences.empty() ? tr("Nothing") : tr("Setting")});
    for (int column = 1; column < differences_->columnCount(); ++column) {
        auto* header = new QTableWidgetItem(QString("#%1").arg(runs[column - 1]->number));
        header->setData(Qt::DecorationRole, swatch(runColor(lab_, *runs[column - 1])));
        differences_->setHorizontalHeaderItem(column, header);
    }
    for (int row = 0; row < differences_->rowCount(); ++row) {
        Strings cells = differences[row].values;
        cells.insert(cells.begin(), differences[row].setting);
        for (int column = 0; const std::string& text : cells) {
            auto* item = new QTableWidgetItem(text.empty() ? "–" : qt(text));
            item->setToolTip(toolTipText(qt(text)));
            differences_->setItem(row, column++, item);
        }
    }
}

void ComparePage::showVerdict(std::vector<const RunEntry*> runs) {
    rivals_.clear();
    const auto results = [](const RunEntry* entry) { return resultsOf(entry->seeds()); };
    std::ranges::stable_sort(runs, {}, [&](const RunEntry* entry) {
        const std::optional<Estimate> end = endOf(*entry);
        return end ? end->value : qInf();
    });
    QString text = tr("Pin a run and change the design, or Train two designs. Then tick or select them here "
                      "to compare them.");
    if (runs.size() > 1 && !comparable(*runs[0]->result, *runs[1]->result)) {
        text = tr("These runs are on different data, so their losses do not compare.");
    } else if (runs.size() > 1 && (runs[0]->result->forecast || runs[1]->result->forecast)) {
        text = qt(forecastVerdictOn(*runs[0], *runs[1]));
    } else if (runs.size() > 1) {
        text = (runs.size() > 2 ? tr("Of the best two, ") : QString()) +
               qt(verdictOn(cat("#", runs[0]->number), results(runs[0]), cat("#", runs[1]->number),
                            results(runs[1])));
        for (const RunEntry* entry : runs | std::views::take(mostRivals)) {
            if (std::ssize(entry->seeds()) + entry->seedsToCome() < seedsToSettle && entry->canBeRepeated() &&
                results(runs[1]).loss.count > 0 && results(entry).loss.count > 0 &&
                comparable(*runs[0]->result, *entry->result)) {
                rivals_.push_back(entry->number);
            }
        }
    }
    verdict_->setText(text);
    repeat_->setVisible(!rivals_.empty());
    QStringList named;
    for (const int number : rivals_) {
        named << QString("#%1").arg(number);
    }
    repeat_->setText(tr("Repeat %1 over %2 seeds").arg(named.join(", ")).arg(seedsToSettle));
}

} // namespace lrlab::ui
