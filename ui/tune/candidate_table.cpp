#include "ui/tune/candidate_table.h"

#include "core/analysis/seed_results.h"
#include "core/analysis/trace.h"
#include "core/base/input_error.h"
#include "core/project/edits.h"
#include "ui/base/qt_text.h"
#include "ui/lab/whose_rate.h"
#include "ui/theme/theme.h"
#include "ui/tune/peak_plot.h"
#include "ui/widgets/plain_table.h"

namespace lrlab::ui {
namespace {

QIcon curveIcon(const Curve& rate, const QColor& color, QSize size, double pixelRatio) {
    QPixmap image(size * pixelRatio);
    image.setDevicePixelRatio(pixelRatio);
    image.fill(Qt::transparent);
    const Polyline line = outline(rate, size.width());
    QPolygonF points;
    for (std::size_t i = 0; i < line.steps.size(); ++i) {
        points << QPointF(1 + (size.width() - 4) * line.steps[i] / static_cast<double>(rate.steps()),
                          size.height() - 2 -
                              (size.height() - 4) * line.values[i] / std::max(rate.peak(), 1e-300));
    }
    QPainter painter(&image);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(color, 1.8));
    painter.drawPolyline(points);
    painter.end();
    QIcon icon(image);
    icon.addPixmap(image, QIcon::Selected);
    return icon;
}

QString candidateLossText(const TuneCandidate& candidate) {
    if (candidate.spread().count == 0) {
        return QObject::tr("diverged");
    }
    return qt(spreadText(candidate.spread())) +
           (candidate.diverged() > 0 ? QObject::tr(", %1 diverged").arg(candidate.diverged()) : "");
}

} // namespace

CandidateTable::CandidateTable(QWidget* parent) : QTableWidget(0, ColumnCount, parent) {
    setUpTable(this, "candidates", tr("The designs that were tried, best first. Enter adopts one"));
    setHorizontalHeaderLabels({tr("Design"), tr("Peak"), tr("Final loss"), tr("Judged on"), {}});
    setEditTriggers(NoEditTriggers);
    setSizeAdjustPolicy(AdjustToContents);
    setSelectionBehavior(SelectRows);
    setSelectionMode(SingleSelection);
    horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    horizontalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
    horizontalHeader()->setSectionResizeMode(Name, QHeaderView::Stretch);
    connect(this, &QTableWidget::cellClicked, this, [this](int row, int column) {
        if (column == Adopt) {
            emit adoptionWanted(row);
        }
    });
}

std::optional<std::size_t> CandidateTable::selected() const {
    const QModelIndexList rows = selectionModel()->selectedRows();
    return rows.isEmpty() ? std::nullopt : std::optional<std::size_t>(rows.front().row());
}

void CandidateTable::keyPressEvent(QKeyEvent* event) {
    if (const auto row = selected();
        row && (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter)) {
        emit adoptionWanted(*row);
    } else {
        QTableWidget::keyPressEvent(event);
    }
}

void CandidateTable::setTuning(const Tuning* tuning) {
    const QSignalBlocker quiet(this);
    const std::optional<TuneDesign> chosen =
        selected() ? std::optional(designs_.at(selected().value())) : std::nullopt;
    designs_.clear();
    clearSelection();
    setIconSize({3 * fontMetrics().height(), fontMetrics().height() + 2});
    setRowCount(tuning ? static_cast<int>(tuning->report().candidates.size()) : 0);
    for (int row = 0; tuning && row < rowCount(); ++row) {
        designs_.push_back(tuning->report().candidates[row].design);
        fillRow(row, *tuning);
        if (designs_.back() == chosen) {
            selectRow(row);
        }
    }
    setMaximumHeight(horizontalHeader()->sizeHint().height() + verticalHeader()->length() + 2);
}

void CandidateTable::fillRow(int row, const Tuning& tuning) {
    const TuneReport& report = tuning.report();
    const TuneCandidate& candidate = report.candidates[row];
    const bool isBest = tuning.isFinished() && report.best == static_cast<std::size_t>(row);
    const QString seeds =
        candidate.isFinalist ? qt(counted(std::ssize(candidate.losses), "new seed")) : tr("the search");
    const QStringList texts{(isBest ? "★ " : "") + qt(candidate.name), qt(brief(candidate.design.peak)),
                            (candidate.isTied ? "≈ " : "") + candidateLossText(candidate), seeds,
                            tr("Adopt")};
    for (int column = 0; column < ColumnCount; ++column) {
        auto* cell = new QTableWidgetItem(texts[column]);
        cell->setForeground(column == Adopt ? colors().accent
                                            : (tuning.isFinished() && !candidate.isFinalist ? colors().muted
                                                                                            : colors().text));
        setItem(row, column, cell);
    }
    item(row, Name)->setToolTip(toolTipText(qt(candidate.name)));
    item(row, Loss)->setToolTip(candidate.isTied ? tr("The seeds cannot tell the leaders apart")
                                                 : tr("The mean and the deviation over seeds"));
    item(row, Seeds)
        ->setToolTip(candidate.isFinalist ? tr("Whole runs under seeds that the search did not use")
                                          : tr("Runs of %1, under the seed that every design had")
                                                .arg(qt(counted(report.trialSteps, "step"))));
    item(row, Adopt)->setToolTip(tr("Makes this the design. Undo takes it back"));
    try {
        const PlanPtr plan = makePlan(tunedProject(*tuning.design(), candidate.design));
        item(row, Peak)->setText(texts[Peak] + whoseRate(*plan, "lr"));
        item(row, Name)->setIcon(curveIcon(plan->rate(fastestGroup(*plan)).curve,
                                           tuneColor(candidate.design, tuning.record().options.rivals),
                                           iconSize(), devicePixelRatioF()));
    } catch (const InputError& error) {
        item(row, Loss)->setText(tr("not possible"));
        item(row, Loss)->setToolTip(toolTipText(qt(error.what())));
    }
}

} // namespace lrlab::ui
