#include "ui/layers/layer_plot.h"

#include "ui/base/qt_text.h"
#include "ui/base/short_names.h"
#include "ui/lab/run_text.h"
#include "ui/theme/theme.h"

namespace lrlab::ui {
namespace {

/// With more lines than this, only the selected ones and the two at the ends are named.
constexpr std::size_t mostNames = 10;
constexpr int nameColumn = 150;

} // namespace

LayerPlot::LayerPlot(Document& document, const Lab& lab, QWidget* parent)
    : Plot(parent), document_(document), lab_(lab),
      lanes_{addLane(tr("update ÷ weight")), addLane(tr("gradient norm"))}, graphs_(*this, "main") {
    setObjectName("layerPlot");
    setAccessibleName(tr("Update ratio and gradient norm of each group"));
    auto* aligned = new QCPMarginGroup(this);
    for (QCPAxisRect* lane : lanes_) {
        lane->setMarginGroup(QCP::msLeft | QCP::msRight, aligned);
        lane->setMinimumMargins({68, lane == lanes_[Ratio] ? 36 : 14, nameColumn, 4});
    }
    plotLayout()->setRowStretchFactors({11, 9});
    stepAxis(lanes_[Ratio])->setTickLabels(false);
    stepAxis(lanes_[Gradient])->setLabel(tr("step"));
    addPainter("grid", [this](QPainter& painter) { paintBand(painter); });
    addPainter("legend", [this](QPainter& painter) {
        drawTag(painter, rect(), {static_cast<double>(lanes_[Ratio]->left() - 4), 18}, Qt::AlignRight,
                summary_, colors().text);
        paintNames(painter, Ratio);
        paintNames(painter, Gradient);
    });
    addPainter("overlay", [this](QPainter& painter) { paintHover(painter); });

    restyle = [this] { refresh(); };
    connect(&document, &Document::changed, this, &LayerPlot::refresh);
    connect(&lab, &Lab::runsChanged, this, &LayerPlot::refresh);
    connect(&lab, &Lab::updated, this, &LayerPlot::refresh);
}

void LayerPlot::showRun(int number) {
    picked_ = {number, lab_.runs().front().number};
    refresh();
}

const RunEntry* LayerPlot::shownRun() const {
    const RunList& runs = lab_.runs();
    if (runs.empty()) {
        return nullptr;
    }
    for (const int number :
         {runs.front().number <= picked_.second ? picked_.first : 0, lab_.runs().runOfDesign()}) {
        if (const auto found = std::ranges::find(runs, number, &RunEntry::number); found != runs.end()) {
            return &*found;
        }
    }
    return &runs.front();
}

void LayerPlot::collectLines(const RunEntry& entry) {
    const RunResult& result = *entry.settled().result;
    if (!result.plan) {
        summary_ = tr("Run #%1 says nothing of its groups.").arg(entry.number);
        return;
    }
    const Plan& plan = *result.plan;
    const Step buckets = std::max<Step>(30, 600 / (1 + std::ssize(plan.groups) / 4));
    std::vector<std::optional<GroupHealth>> healths;
    for (std::size_t i = 0; i < plan.groups.size(); ++i) {
        const auto health = healths.emplace_back(healthOf(result, i));
        if (!health) {
            continue;
        }
        const auto lineOf = [&](std::string_view kind) {
            const Series& series = result.series(metric::ofGroup(kind, plan.groups[i].name));
            Trace trace(plan.timeline.steps, buckets);
            for (Step index = 0; index < series.size(); ++index) {
                // At a rate of 0 nothing moves, which a logarithmic axis would show as a plunge.
                if (kind != metric::updateRatio || plan.value(i, Channel::Lr, series.stepAt(index)) > 0.0) {
                    trace.add(series.stepAt(index), series.values()[index]);
                }
            }
            return trace.polyline();
        };
        const std::string& name = plan.groups[i].name;
        const bool selected = std::ranges::any_of(document_.selectedGroups(), [&](std::size_t group) {
            return document_.plan().groups[group].name == name;
        });
        lines_.push_back({name,
                          groupColor(i, plan.groups.size()),
                          selected,
                          *health,
                          {lineOf(metric::updateRatio), lineOf(metric::gradientNorm)}});
    }
    summary_ = healthText(entry, healths);
}

void LayerPlot::fitLane(Lane lane, Step steps) {
    double lowest = lane == Ratio ? starvedBelow_ / 2 : std::numeric_limits<double>::infinity();
    double highest = lane == Ratio ? overdrivenAbove * 2 : 0;
    for (const Line& line : lines_) {
        const Numbers& values = line.points[lane].values;
        // A run on its way to infinity leaves by the top.
        for (const double value : values) {
            lowest = value > 0 ? std::min(lowest, value) : lowest;
            highest = std::max(highest, std::min(value, 1e6 * std::max(1.0, values.front())));
        }
    }
    const bool any = lowest <= highest;
    setValueScale(valueAxis(lanes_[lane]), true, (any ? lowest : 0.01) / 1.5, (any ? highest : 10) * 1.5);
    setStepScale(stepAxis(lanes_[lane]), steps);
}

void LayerPlot::refresh() {
    if (!isVisible()) {
        return;
    }
    const RunEntry* entry = shownRun();
    lines_.clear();
    starvedBelow_ = starvedBelow(entry ? *entry->result : RunResult());
    summary_ = tr("Press Train to see how fast each group's weights move.");
    if (entry) {
        collectLines(*entry);
    }
    for (const Lane lane : {Ratio, Gradient}) {
        fitLane(lane, entry ? entry->result->length() : document_.plan().timeline.steps);
    }
    graphs_.begin();
    // Selected lines are drawn last, on top.
    std::ranges::stable_sort(lines_, {}, &Line::selected);
    const double plainWidth = lines_.size() <= mostNames ? 1.4 : 1;
    const double selectedWidth = document_.selectedGroups().size() <= mostNames ? 2.5 : plainWidth;
    for (const Line& line : lines_) {
        const QPen pen(line.color, line.selected ? selectedWidth : plainWidth, Qt::SolidLine, Qt::RoundCap);
        for (const Lane lane : {Ratio, Gradient}) {
            graphs_.draw(lanes_[lane], line.points[lane], pen)
                ->setScatterStyle(line.points[lane].steps.size() < 8 ? QCPScatterStyle::ssDisc
                                                                     : QCPScatterStyle::ssNone);
        }
    }
    graphs_.end();
    replot(rpQueuedReplot);
}

void LayerPlot::paintBand(QPainter& painter) const {
    const QRectF bounds = lanes_[Ratio]->rect();
    QRectF above = bounds;
    QRectF below = bounds;
    above.setBottom(valueAxis(lanes_[Ratio])->coordToPixel(overdrivenAbove));
    below.setTop(valueAxis(lanes_[Ratio])->coordToPixel(starvedBelow_));
    painter.fillRect(above, withAlpha(colors().danger, 0.08));
    painter.fillRect(below, withAlpha(colors().muted, 0.12));
    drawTag(painter, bounds, above.topRight() + QPointF(-2, 2), Qt::AlignLeft | Qt::AlignBottom,
            healthWord(Health::Overdriven), colors().danger);
    drawTag(painter, bounds, below.bottomLeft() + QPointF(2, -2), Qt::AlignRight | Qt::AlignTop,
            healthWord(Health::Starved), colors().muted);
}

void LayerPlot::paintNames(QPainter& painter, Lane lane) const {
    std::vector<std::pair<double, const Line*>> ends;
    for (const Line& line : lines_) {
        if (const Numbers& values = line.points[lane].values; !values.empty()) {
            ends.emplace_back(pixelOf(lanes_[lane], 0, values.back()).y(), &line);
        }
    }
    std::ranges::sort(ends);
    const double height = fontMetrics().height();
    const auto fitting =
        std::clamp<std::size_t>(lanes_[lane]->height() / fontMetrics().height(), 2, mostNames);
    if (ends.size() > fitting) {
        const auto kept = std::stable_partition(ends.begin() + 1, ends.end() - 1,
                                                [](const auto& end) { return end.second->selected; });
        ends.erase(std::min(kept, ends.begin() + static_cast<std::ptrdiff_t>(fitting - 1)), ends.end() - 1);
    }
    // Names are pushed apart downward, and then back up from the lane's bottom.
    for (std::size_t i = 1; i < ends.size(); ++i) {
        ends[i].first = std::max(ends[i].first, ends[i - 1].first + height);
    }
    QStringList names;
    for (const Line& line : lines_) {
        names << qt(line.name);
    }
    double limit = lanes_[lane]->bottom() - height / 2;
    for (auto end = ends.rbegin(); end != ends.rend(); ++end, limit -= height) {
        limit = std::min(limit, end->first);
        const Line& line = *end->second;
        const QString verdict = lane == Ratio && line.health.verdict != Health::Fine
                                    ? ", " + qt(healthWord(line.health.verdict))
                                    : QString();
        const QString name = shortenedAmong(qt(line.name), names, fontMetrics(),
                                            nameColumn - 4 - fontMetrics().horizontalAdvance(verdict));
        drawTag(painter, rect(), {lanes_[lane]->right() + 2.0, limit}, Qt::AlignRight, name + verdict,
                line.color);
    }
}

std::optional<LayerPlot::Hit> LayerPlot::hitAt(QPointF position) const {
    const Lane lane = position.y() < lanes_[Gradient]->top() ? Ratio : Gradient;
    std::optional<Hit> nearest;
    double reach = 30;
    for (const Line& line : lines_) {
        const Polyline& points = line.points[lane];
        for (std::size_t i = 0; i < points.steps.size(); ++i) {
            if (const double distance =
                    QLineF(position, pixelOf(lanes_[lane], points.steps[i], points.values[i])).length();
                distance < reach) {
                reach = distance;
                nearest = {&line, lane, i};
            }
        }
    }
    return nearest;
}

void LayerPlot::paintHover(QPainter& painter) const {
    const std::optional<Hit> hit = pointer_ ? hitAt(*pointer_) : std::nullopt;
    if (!hit) {
        return;
    }
    const double step = hit->line->points[hit->lane].steps[hit->point];
    const double value = hit->line->points[hit->lane].values[hit->point];
    const QPointF place = pixelOf(lanes_[hit->lane], step, value);
    painter.setPen(QPen(colors().surface, 1.5));
    painter.setBrush(hit->line->color);
    painter.drawEllipse(place, 5, 5);
    drawBubble(painter, rect(), place,
               qt(cat(hit->line->name, " at step ", grouped(std::llround(step)), "\n",
                      hit->lane == Ratio ? cat("moved by ", brief(value), " of its size; median ",
                                               brief(hit->line->health.ratio, 2))
                                         : "gradient norm " + brief(value))));
}

void LayerPlot::mouseMoveEvent(QMouseEvent* event) {
    pointer_ = event->position();
    layer("overlay")->replot();
}

void LayerPlot::mousePressEvent(QMouseEvent* event) {
    if (const std::optional<Hit> hit = hitAt(event->position())) {
        const auto& groups = document_.plan().groups;
        document_.selectGroup(static_cast<std::size_t>(
            std::ranges::find(groups, hit->line->name, &GroupPlan::name) - groups.begin()));
    }
}

void LayerPlot::leaveEvent(QEvent*) {
    pointer_.reset();
    layer("overlay")->replot();
}

void LayerPlot::resizeEvent(QResizeEvent* event) {
    Plot::resizeEvent(event);
    refresh();
}

void LayerPlot::showEvent(QShowEvent*) { refresh(); }

} // namespace lrlab::ui
