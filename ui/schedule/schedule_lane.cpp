#include "ui/schedule/schedule_lane.h"

#include "core/analysis/thinning.h"
#include "core/curves/curves.h"
#include "core/project/edits.h"
#include "ui/base/qt_text.h"
#include "ui/base/short_names.h"
#include "ui/document/group_cells.h"
#include "ui/lab/run_text.h"
#include "ui/schedule/good_range.h"
#include "ui/theme/theme.h"

namespace lrlab::ui {
namespace {

/// With more lines than this, names would hide the curves.
constexpr std::size_t mostLabels = 12;

} // namespace

ScheduleLane::ScheduleLane(Document& document, const Lab& lab, Plot& plot, StepView& steps, HandleKeys& keys,
                           Channel channel)
    : document_(document), lab_(lab), plot_(plot), channel_(channel),
      lane_(plot.addLane(QString(channelLabel(channel)).toLower())), graphs_(plot, "schedule"), keys_(keys),
      handles_(document, lane_, steps, channel), editor_(handles_, keys, plot), scale_(document, handles_) {
    keys.addLane(handles_);
    plot.addPainter("schedule", [this](QPainter& painter) {
        if (lane_->visible() && !plot_.isFigure()) {
            paintGoodRange(painter, lane_, document_, lab_, channel_);
        }
        if (lane_->visible()) {
            paintCeiling(painter, lane_, ceiling_);
        }
    });
    plot.addPainter("overlay", [this](QPainter& painter) { paintHint(painter); });
    plot.addPainter("names", [this](QPainter& painter) {
        if (lane_->visible() && showsDesign()) {
            paintStages(painter);
            paintLabels(painter);
        }
        if (lane_->visible() && nearest_ && !plot_.isFigure()) {
            paintLargestError(painter, lane_, *nearest_, document_.plan().timeline.steps);
        }
    });
}

void ScheduleLane::setChannel(Channel channel) {
    channel_ = channel;
    handles_.setChannel(channel);
    scale_.reset();
    lane_->setObjectName(QString(channelLabel(channel)).toLower());
    runLines_.clear();
}

std::vector<ScheduleLane::Line> ScheduleLane::linesOf(const Plan& plan, const GroupIndices& selected,
                                                      StepRange range) const {
    std::vector<Line> lines;
    std::map<std::tuple<const PlannedCurve*, double, Step>, std::size_t> known;
    const Step buckets = std::max<Step>(60, plotBuckets / (2 + std::ssize(plan.groups) / 8));
    for (std::size_t i = 0; i < plan.groups.size(); ++i) {
        const GroupPlan& group = plan.groups[i];
        const PlannedCurve* curve = plan.curve(i, channel_);
        if (!curve) {
            continue;
        }
        const Step zeroUntil = channel_ == Channel::Lr ? group.thawsAt : 0;
        const double scale = zeroUntil == never ? 0 : group.scale(channel_);
        const auto [entry, isNew] =
            known.try_emplace({zeroUntil == never ? nullptr : curve, scale, zeroUntil}, lines.size());
        if (isNew) {
            lines.push_back({outline(curve->curve, buckets, scale, zeroUntil, range), {}, false});
        }
        lines[entry->second].names << qt(group.name) + (zeroUntil == never ? " (frozen)" : "");
        lines[entry->second].selected |= std::ranges::binary_search(selected, i);
    }
    return lines;
}

const Polyline& ScheduleLane::lineOf(const RunEntry& entry) {
    static const Polyline none;
    if (!entry.design) {
        return none;
    }
    const Plan& design = *entry.design;
    const std::size_t group = counterpartIn(design);
    const StepView& view = handles_.view();
    const double stretch = view.scale().stretch(entry);
    const auto designStep = [&](Step place) { return std::llround(static_cast<double>(place) / stretch); };
    StepRange range = view.zoomed() ? StepRange{designStep(view.visibleSteps().first) - 1,
                                                designStep(view.visibleSteps().last) + 1}
                                    : StepRange();
    // What a run never reached was never applied.
    if (entry.result->done()) {
        range.last = std::min(range.last, entry.designStep(entry.result->steps()) - 1);
    }
    RunLine& known = runLines_[entry.result->id];
    // Steering changes the current run's design.
    if (const std::tuple source(group, range, stretch);
        entry.current || std::exchange(known.source, source) != source) {
        const PlannedCurve* curve = design.curve(group, channel_);
        const GroupPlan& planned = design.groups[group];
        known.points = curve && range.first <= range.last
                           ? outline(curve->curve, plotBuckets / 2, planned.scale(channel_),
                                     channel_ == Channel::Lr ? planned.thawsAt : 0, range)
                           : Polyline();
        for (double& step : known.points.steps) {
            step *= stretch;
        }
    }
    return known.points;
}

void ScheduleLane::setRivals(std::vector<Rival> rivals) {
    rivals_ = std::move(rivals);
    const auto lead = std::ranges::find_if(rivals_, &Rival::leads);
    handles_.setColor(lead == rivals_.end() ? QColor() : lead->color);
}

bool ScheduleLane::showsDesign() const {
    const RunEntry* own = lab_.runs().entry(lab_.runs().runOfDesign());
    const Plan& plan = document_.plan();
    const bool hasParts = plan.groups.size() > 1 || plan.groups.front().stages.size() > 1;
    return !plot_.isFigure() || hasRivals() || std::ranges::none_of(lab_.runs(), &RunEntry::visible) ||
           (own && own->visible && hasParts) || std::ranges::any_of(lab_.runs(), [&](const RunEntry& entry) {
               return entry.visible && entry.log && !plan.task;
           });
}

std::vector<ScheduleLane::OtherLine> ScheduleLane::otherLines() {
    std::vector<OtherLine> lines;
    for (const Rival& rival : rivals_) {
        const std::size_t group = counterpartIn(*rival.plan);
        const GroupPlan& planned = rival.plan->groups[group];
        if (!rival.leads && whyUnused(planned, channel_).empty()) {
            lines.push_back({outline(rival.plan->curve(group, channel_)->curve, plotBuckets / 4,
                                     planned.scale(channel_), 0, handles_.view().visibleSteps()),
                             rival.color, qInf()});
        }
    }
    for (std::size_t i = hasRivals() ? 0 : lab_.runs().size(); i-- > 0;) {
        if (const RunEntry& entry = lab_.runs()[i]; entry.log) {
            for (Polyline& line : entry.visible&& channel_ == Channel::Lr
                                      ? logLines_.of(*entry.result, handles_.view())
                                      : std::vector<Polyline>()) {
                lines.push_back({std::move(line), runColor(lab_, entry), qInf(), true});
            }
        } else if (entry.visible && (entry.number != lab_.runs().runOfDesign() || !showsDesign())) {
            const double reach = entry.pinned ? 6 : 3;
            lines.push_back({lineOf(entry), runColor(lab_, entry), plot_.isFigure() ? qInf() : reach});
        }
    }
    return lines;
}

std::size_t ScheduleLane::counterpartIn(const Plan& design) const {
    const std::string& name = document_.plan().groups[document_.selectedGroup()].name;
    const auto named = std::ranges::find(design.groups, name, &GroupPlan::name);
    return named == design.groups.end() ? fastestGroup(design)
                                        : static_cast<std::size_t>(named - design.groups.begin());
}

void ScheduleLane::fitAxis(bool logarithmic, const std::vector<OtherLine>& others) {
    ScheduleScale::Contents contents{.ceiling = ceiling_,
                                     .isRace = hasRivals(),
                                     .isFigure = plot_.isFigure(),
                                     .isMoving = editor_.dragging() || keys_.nudging()};
    for (const Line& line : lines_) {
        contents.curves.push_back(&line.points);
    }
    for (const OtherLine& other : others) {
        contents.others.push_back({&other.points, other.reach});
    }
    scale_.fit(contents, logarithmic);
}

void ScheduleLane::refresh(bool logarithmic) {
    const Plan& plan = document_.plan();
    const std::size_t group = document_.selectedGroup();
    lines_ = linesOf(plan, document_.selectedGroups());
    std::erase_if(runLines_, [&](const auto& lines) {
        return std::ranges::none_of(lab_.runs(),
                                    [&](const RunEntry& entry) { return entry.result->id == lines.first; });
    });
    logLines_.forgetUnused();
    // The axis suits the whole run, so that it stays put as the view is panned.
    const std::vector<OtherLine> others = otherLines();
    fitAxis(logarithmic, others);
    const StepRange visible = handles_.view().visibleSteps();
    if (handles_.view().zoomed()) {
        lines_ = linesOf(plan, document_.selectedGroups(), visible);
    }
    // The selected curve is drawn last, on top.
    std::ranges::stable_sort(lines_, {}, &Line::selected);

    const QCPRange shown = valueAxis(lane_)->range();
    const bool logScale = valueAxis(lane_)->scaleType() == QCPAxis::stLogarithmic;
    graphs_.begin();
    const auto drawOthers = [&](bool logged) {
        for (const OtherLine& other : others) {
            if (other.isLogged == logged) {
                graphs_.draw(lane_, thinned(other.points, shown.lower, shown.upper, logScale),
                             QPen(other.color, hasRivals() || plot_.isFigure() || logged ? 1.5 : 1,
                                  logged && showsDesign() ? Qt::DashLine : Qt::SolidLine));
            }
        }
    };
    drawOthers(false);
    if (!showsDesign()) {
        lines_.clear();
    } else if (channel_ == Channel::Lr && plan.groups[group].thawsAt > 0) {
        graphs_.draw(lane_, outline(plan.rate(group).curve, 70, plan.groups[group].lrScale, 0, visible),
                     QPen(handles_.color(), 1, Qt::DotLine));
    }
    for (const Line& line : lines_) {
        const QColor color = line.selected ? handles_.color()
                                           : blend(handles_.color(), colors().surface,
                                                   lines_.size() <= mostLabels ? 0.55 : 0.75);
        graphs_.draw(lane_, thinned(line.points, shown.lower, shown.upper, logScale),
                     QPen(color,
                          (line.selected && document_.selectedGroups().size() <= mostLabels) ||
                                  lines_.size() <= mostLabels
                              ? 2
                              : 1,
                          Qt::SolidLine, Qt::RoundCap));
    }
    drawOthers(true);
    if (nearest_ && !plot_.isFigure()) {
        drawNearestRate(graphs_, lane_, *nearest_, plan.timeline.steps, visible);
    }
    graphs_.end();
}

void ScheduleLane::paintStages(QPainter& painter) const {
    const QRectF bounds = lane_->rect();
    const GroupPlan& group = document_.plan().groups[document_.selectedGroup()];
    if (const std::string reason = whyUnused(group, channel_); !reason.empty()) {
        painter.fillRect(bounds, withAlpha(colors().window, 0.75));
        drawTag(painter, bounds, bounds.center(), {}, qt(reason), colors().muted);
        return;
    }
    const auto placeOf = [&](std::size_t stage) {
        return stage < group.stages.size()
                   ? stepAxis(lane_)->coordToPixel(static_cast<double>(group.stages[stage].from))
                   : bounds.right();
    };
    painter.setClipRect(lane_->rect().adjusted(0, -10, 0, 0));
    for (std::size_t i = 0; group.stages.size() > 1 && i < group.stages.size(); ++i) {
        const QRectF span(QPointF(placeOf(i), bounds.top()), QPointF(placeOf(i + 1), bounds.bottom()));
        const OptimizerKind& kind = group.stages[i].kind();
        if (!span.intersects(bounds)) {
            continue;
        }
        if (!kind.fallback(channel_)) {
            painter.fillRect(span, withAlpha(colors().window, 0.75));
            drawTag(painter, bounds, span.center(), {}, QObject::tr("none in %1").arg(qt(kind.label)),
                    colors().muted);
        } else if (channel_ == Channel::Lr) {
            drawTag(painter, bounds, span.topLeft() + QPointF(3, 0), Qt::AlignRight, qt(kind.label),
                    colors().muted);
        }
        if (i > 0) {
            drawVerticalLine(painter, bounds, span.left(), QPen(colors().muted, 1, Qt::DashLine));
        }
    }
}

void ScheduleLane::paintHint(QPainter& painter) const {
    const PlannedCurve* curve = handles_.curve();
    if (!curve || editor_.dragging() || lane_->width() < 440 * typeScale() ||
        (!behaviour(curve->spec).stroke && !behaviour(curve->spec).insert)) {
        return;
    }
    const QString adding =
        curve->spec.find("points")
            ? QObject::tr("Double-click adds a point, Delete removes it, right-click sets a shape")
            : QObject::tr("Double-click adds a drop, Delete removes it");
    drawTag(painter, lane_->outerRect(), QPointF(lane_->right(), lane_->top()), Qt::AlignLeft,
            behaviour(curve->spec).stroke ? QObject::tr("Hold the mouse button and draw") : adding,
            colors().muted);
}

void ScheduleLane::paintLabels(QPainter& painter) const {
    const QRectF bounds = lane_->rect();
    const PlannedCurve* curve = document_.plan().curve(document_.selectedGroup(), channel_);
    if (lines_.size() < 2) {
        return;
    }
    // Names start past the peak, where curves lie furthest apart, and are staggered so as not to collide.
    const double peakAt = static_cast<double>(curve ? curve->curve.highestStep() : 0) /
                          static_cast<double>(document_.plan().timeline.steps);
    QStringList groups;
    for (const GroupPlan& group : document_.plan().groups) {
        groups << qt(group.name);
    }
    std::vector<QRectF> taken;
    // From the last, which are the selected ones.
    for (std::size_t i = lines_.size(); i-- > 0 && taken.size() < mostLabels;) {
        const Line& line = lines_[i];
        if ((channel_ != Channel::Lr || lines_.size() > mostLabels) && !line.selected) {
            continue;
        }
        const double stagger = 0.03 + 0.3 * static_cast<double>(i) /
                                          static_cast<double>(std::max<std::size_t>(5, lines_.size()));
        const double share =
            highestOf(line.points) == 0 ? 0.75 * peakAt + 0.03 : std::min(peakAt, 0.5) + stagger;
        const auto at = static_cast<std::size_t>(
            std::ranges::lower_bound(line.points.steps,
                                     std::lerp(line.points.steps.front(), line.points.steps.back(), share)) -
            line.points.steps.begin());
        QStringList names = line.names.mid(0, line.names.size() > 3 ? 1 : 3);
        for (QString& name : names) {
            name =
                shortenedAmong(name, groups, QFontMetrics(smallFont()), 200 / static_cast<int>(names.size()));
        }
        const QString text = line.names.size() > 3
                                 ? QObject::tr("%1 and %2 more").arg(names.first()).arg(line.names.size() - 1)
                                 : names.join(", ");
        const QPointF anchor = pixelOf(lane_, line.points.steps[at], line.points.values[at]) + QPointF(2, -2);
        const QRectF place = placeOfTag(bounds, anchor, Qt::AlignTop | Qt::AlignRight, text);
        if (std::ranges::none_of(taken, [&](const QRectF& other) { return other.intersects(place); })) {
            taken.push_back(drawTag(painter, bounds, anchor, Qt::AlignTop | Qt::AlignRight, text,
                                    line.selected ? colors().accent : colors().muted));
        }
    }
}

QString ScheduleLane::readout(Step step) const {
    const auto value = document_.plan().value(document_.selectedGroup(), channel_, step);
    return value && step < document_.plan().timeline.steps
               ? QString(channelLabel(channel_)).toLower() + ' ' + qt(brief(*value, 4)) +
                     ceilingReadout(ceiling_, step)
               : QString();
}

QString ScheduleLane::readout(const RunEntry& entry, Step step) const {
    const PlanPtr& plan = entry.result->plan;
    const auto text = [this](double value) {
        return QString(channel_ == Channel::Lr ? "rate" : channelLabel(channel_)).toLower() + ' ' +
               qt(brief(value, 4));
    };
    if (const Series& logged = entry.result->series(metric::loggedRate);
        channel_ == Channel::Lr && logged.end() > step) {
        return text(logged.values()[logged.countBefore(step)]);
    }
    const auto value = plan ? plan->value(counterpartIn(*plan), channel_, step) : std::nullopt;
    return value ? text(*value) : QString();
}

} // namespace lrlab::ui
