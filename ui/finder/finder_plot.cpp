#include "ui/finder/finder_plot.h"

#include "ui/base/qt_text.h"
#include "ui/theme/theme.h"

#include <span>

namespace lrlab::ui {
namespace {

QColor overlayColor(std::size_t index) {
    constexpr std::array order{0, 2, 4, 5, 3, 6, 7, 1};
    return colors().runs.at(order.at(index % order.size()));
}

/// In the order of `FastaiRules::named`.
QString ruleHelp(std::size_t rule) {
    return std::array{
        QObject::tr("a tenth of the rate with the lowest loss"), QObject::tr("where the loss falls fastest"),
        QObject::tr("half way down the longest fall"), QObject::tr("before the slope starts to change")}
        .at(rule);
}

} // namespace

FinderPlot::FinderPlot(QWidget* parent)
    : Plot(parent), lane_(addLane(tr("loss"))), axis_(lane_), graphs_(*this, "main"), trials_(*this) {
    setObjectName("finderPlot");
    setAccessibleName(tr("Range test"));
    lane_->setMinimumMargins({68, 12, 24, 4});
    addPainter("grid", [this](QPainter& painter) { paintBand(painter); });
    for (const auto paint : {&FinderPlot::paintRules, &FinderPlot::paintLegend, &FinderPlot::paintMarks}) {
        addPainter("axes", [this, paint](QPainter& painter) { (this->*paint)(painter); });
    }
    addPainter("overlay", [this](QPainter& painter) {
        paintEnds(painter);
        paintPointer(painter);
    });
    restyle = [this] { emit outdated(); };
}

void FinderPlot::setContent(Content content, const RangeTest* test) {
    content_ = std::move(content);
    lane_->setObjectName(content_.lossLabel);
    stepAxis(lane_)->setLabel(content_.valueLabel);
    trials_.refresh(test);
    drawSweeps();
    replot(rpQueuedReplot);
}

void FinderPlot::fitAxes(const std::vector<Sweep>& trends) {
    Numbers values = content_.ends ? Numbers{content_.ends->first, content_.ends->second} : Numbers();
    Numbers starts;
    Numbers lows;
    for (const Sweep& trend : trends) {
        if (!trend.rates.empty()) {
            values.insert(values.end(), {trend.rates.front(), trend.rates.back()});
            starts.push_back(trend.losses.front());
            lows.push_back(std::ranges::min(trend.losses));
        }
    }
    const auto [low, high] = std::ranges::minmax(values.empty() ? Numbers{1e-7, 1} : values);
    if (!dragged_) {
        axis_.show(content_.spacing, low, high > low ? high : 2 * low, 0.04);
    }
    // The view is of the fall; the blow-up after it leaves by the top.
    const double start = starts.empty() ? 2.3 : std::ranges::max(starts);
    const double lowest = lows.empty() ? 0.5 : std::ranges::min(lows);
    const bool hasFallen = content_.suggestion.peak && start > lowest;
    const double depth = std::max({start - lowest, hasFallen ? 0 : 0.2 * std::abs(start), 1e-30});
    setValueScale(valueAxis(lane_), false, start - 1.3 * depth, start + 0.45 * depth);
}

void FinderPlot::drawSweeps() {
    std::vector<Sweep> seeds;
    seeds.reserve(content_.sweeps.size());
    for (const Sweep& sweep : content_.sweeps) {
        seeds.push_back(sweepTrend(sweep, content_.smoothing));
    }
    // A seed that is still going would pull the band about.
    std::erase_if(seeds, [&, longest = seeds.empty() ? 0 : seeds.front().rates.size()](const Sweep& seed) {
        return 4 * seed.rates.size() < 3 * longest;
    });
    trend_ = seeds.empty() ? Sweep() : (seeds.size() < 3 ? seeds.front() : rankedSweep(seeds, 0.5));
    std::vector<Sweep> trends{trend_};
    for (const auto& [name, sweep] : content_.overlays) {
        trends.push_back(sweepTrend(sweep, content_.smoothing));
    }
    fitAxes(trends);
    overlayLows_.clear();
    for (const Sweep& trend : std::span(trends).subspan(1)) {
        overlayLows_ << (trend.losses.empty()
                             ? QString()
                             : tr(": lowest %1").arg(qt(brief(std::ranges::min(trend.losses)))));
    }
    const auto line = [this](const Sweep& sweep) { return axis_.line(sweep.rates, sweep.losses); };
    graphs_.begin();
    if (seeds.size() > 1) {
        graphs_.drawBand(lane_, line(rankedSweep(seeds, 0)), line(rankedSweep(seeds, 1)),
                         withAlpha(colors().accent, 0.18));
    }
    if (!seeds.empty()) {
        graphs_.draw(lane_, line(readablePoints(content_.sweeps.front())),
                     QPen(withAlpha(colors().accent, 0.3), 1));
    }
    for (std::size_t i = 1; i < trends.size(); ++i) {
        graphs_.draw(lane_, line(trends[i]), QPen(overlayColor(i - 1), 1.5));
    }
    graphs_.draw(lane_, line(trend_), QPen(colors().accent, 2, Qt::SolidLine, Qt::RoundCap));
    graphs_.end();
}

QPointF FinderPlot::positionOf(double value) const {
    const Numbers& rates = trend_.rates;
    const double x = axis_.pixelOf(value);
    if (rates.empty()) {
        return {x, QRectF(lane_->rect()).center().y()};
    }
    const auto after =
        std::min<std::size_t>(std::ranges::lower_bound(rates, value) - rates.begin(), rates.size() - 1);
    const std::size_t before = after - (after > 0 ? 1 : 0);
    const double left = axis_.pixelOf(rates[before]);
    const double share =
        std::clamp((x - left) / std::max(1e-9, axis_.pixelOf(rates[after]) - left), 0.0, 1.0);
    return {x, pixelOf(lane_, 0, std::lerp(trend_.losses[before], trend_.losses[after], share)).y()};
}

QPointF FinderPlot::endHandle(bool upper) const {
    const auto [start, end] = content_.ends.value_or(std::pair(0.0, 0.0));
    const double value = dragged_ && dragged_->first == upper ? dragged_->second : (upper ? end : start);
    return {std::clamp<double>(axis_.pixelOf(value), lane_->left(), lane_->right()), lane_->top() + 1.0};
}

std::optional<bool> FinderPlot::endAt(QPoint position) const {
    for (const bool upper : {true, false}) {
        if (content_.ends && std::abs(endHandle(upper).x() - position.x()) <= 8 &&
            position.y() < lane_->bottom()) {
            return upper;
        }
    }
    return std::nullopt;
}

std::optional<double> FinderPlot::valueAt(QPoint position) const {
    if (trend_.rates.empty() || !lane_->rect().contains(position) || endAt(position)) {
        return std::nullopt;
    }
    if (const auto suggested = content_.suggestion.peak;
        suggested && std::abs(axis_.pixelOf(*suggested) - position.x()) <= 5) {
        return suggested;
    }
    const double value = tidyValue(content_.spacing, axis_.valueAt(position.x()), 2);
    return value >= 0 ? std::optional(value) : std::nullopt;
}

void FinderPlot::mousePressEvent(QMouseEvent* event) {
    if (event->button() != Qt::LeftButton) {
        return;
    }
    if (const auto upper = endAt(event->pos()); upper && content_.ends) {
        dragged_.emplace(*upper, *upper ? content_.ends->second : content_.ends->first);
    } else {
        picking_ = valueAt(event->pos()).has_value();
    }
}

void FinderPlot::mouseMoveEvent(QMouseEvent* event) {
    pointer_ = event->pos();
    if (dragged_) {
        const double other = endHandle(!dragged_->first).x();
        const double x = dragged_->first ? std::max<double>(pointer_.x(), other + 20)
                                         : std::min<double>(pointer_.x(), other - 20);
        dragged_->second = std::max(
            0.0, tidyValue(content_.spacing, axis_.valueAt(x), content_.spacing == Spacing::Linear ? 2 : 1));
    }
    const Qt::CursorShape elsewhere = valueAt(pointer_) ? Qt::PointingHandCursor : Qt::ArrowCursor;
    setCursor(dragged_ || endAt(pointer_) ? Qt::SizeHorCursor : elsewhere);
    layer("overlay")->replot();
}

void FinderPlot::mouseReleaseEvent(QMouseEvent* event) {
    // On the release, so that a drag of the design's line does what a click does.
    if (const auto value = valueAt(event->pos()); std::exchange(picking_, false) && value) {
        emit picked(*value);
    }
    if (const auto dragged = std::exchange(dragged_, {}); dragged && content_.ends) {
        auto ends = *content_.ends;
        (dragged->first ? ends.second : ends.first) = dragged->second;
        if (ends != content_.ends) {
            emit endsDragged(ends.first, ends.second);
        }
        layer("overlay")->replot();
    }
}

void FinderPlot::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Escape && dragged_) {
        dragged_.reset();
        layer("overlay")->replot();
    } else {
        Plot::keyPressEvent(event);
    }
}

void FinderPlot::leaveEvent(QEvent*) {
    pointer_ = {-1, -1};
    layer("overlay")->replot();
}

void FinderPlot::resizeEvent(QResizeEvent* event) {
    Plot::resizeEvent(event);
    emit outdated();
}

QString FinderPlot::valueText(double value) const { return qt(brief(value, content_.ofRate ? 3 : 6)); }

void FinderPlot::paintBand(QPainter& painter) const {
    if (content_.suggestion.peak) {
        QRectF band = lane_->rect();
        band.setLeft(axis_.pixelOf(content_.suggestion.low));
        band.setRight(axis_.pixelOf(content_.suggestion.high));
        painter.fillRect(band.intersected(lane_->rect()), withAlpha(colors().good, 0.12));
    }
}

void FinderPlot::paintRules(QPainter& painter) const {
    std::vector<std::pair<double, QString>> rules;
    for (const auto& [name, rate] : content_.rules.named()) {
        if (rate && axis_.shows(*rate)) {
            rules.emplace_back(*rate, name);
        }
    }
    std::ranges::sort(rules);
    // A name goes under the curve, which falls to the right, and failing that on the nearest free line.
    const QFontMetricsF metrics(smallFont());
    const double line = metrics.height() + 2;
    std::vector<QRectF> taken;
    for (const auto& [rate, name] : rules) {
        const QPointF spot = positionOf(rate);
        const double width = metrics.horizontalAdvance(name) + 8;
        const QRectF usual(spot.x() - 4 - width, std::min(spot.y() + 4, lane_->bottom() - line), width, line);
        QRectF place = usual;
        for (const int lines : {0, 1, 2, -1, -2, -3}) {
            place = usual.translated(0, lines * line);
            const auto covers = [&](const QRectF& other) {
                return other.intersects(place.adjusted(0, 1, 0, -1));
            };
            if (place.bottom() <= lane_->bottom() && std::ranges::none_of(taken, covers)) {
                break;
            }
        }
        const QRectF tag = taken.emplace_back(drawTag(painter, lane_->rect(), place.topRight(),
                                                      Qt::AlignBottom | Qt::AlignLeft, name, colors().muted));
        painter.setPen(QPen(colors().muted, 1));
        painter.drawLine(QLineF(spot, {tag.right(), tag.center().y()}));
        painter.setBrush(colors().surface);
        painter.setPen(QPen(colors().text, 1.2));
        painter.drawEllipse(spot, 3, 3);
    }
}

void FinderPlot::paintLegend(QPainter& painter) const {
    const double inset = 0.04 * lane_->width() + 4;
    const QRectF bounds = QRectF(lane_->rect()).adjusted(inset, 0, -inset, -2);
    // On the side away from the valley.
    const auto valley = content_.suggestion.peak;
    const bool atRight = valley && axis_.pixelOf(*valley) < bounds.left() + 0.4 * bounds.width();
    QPointF corner = atRight ? bounds.bottomRight() : bounds.bottomLeft();
    const auto add = [&](const QString& text, const QColor& color) {
        const Qt::Alignment side = Qt::AlignTop | (atRight ? Qt::AlignLeft : Qt::AlignRight);
        corner.setY(drawTag(painter, bounds, corner, side, text, color).top());
    };
    if (std::ranges::any_of(content_.rules.named(),
                            [](const auto& rule) { return rule.second.has_value(); })) {
        add(tr("○ fastai's rules"), colors().muted);
    }
    for (std::size_t i = content_.overlays.size(); i-- > 0;) {
        add("— " + content_.overlays[i].first + overlayLows_.value(static_cast<qsizetype>(i)),
            overlayColor(i));
    }
    if (content_.sweeps.size() > 1 || !content_.overlays.empty()) {
        add(tr("— your design, %1").arg(qt(counted(std::ssize(content_.sweeps), "seed"))), colors().accent);
    }
}

void FinderPlot::paintMarks(QPainter& painter) const {
    const QRectF bounds = lane_->rect();
    if (trend_.rates.empty()) {
        drawHint(painter, bounds, content_.hint);
        return;
    }
    const auto suggested = content_.suggestion.peak;
    if (const auto own = content_.designValue; own && axis_.shows(*own)) {
        const double x = axis_.pixelOf(*own);
        const bool toTheLeft = suggested && *own < *suggested;
        drawVerticalLine(painter, bounds, x, QPen(colors().accent, 1, Qt::DashLine));
        drawTag(painter, bounds, {x + (toTheLeft ? -3 : 3), bounds.top() + 18},
                Qt::AlignBottom | (toTheLeft ? Qt::AlignLeft : Qt::AlignRight),
                (content_.ofRate ? tr("your peak %1") : tr("yours %1")).arg(valueText(*own)),
                colors().accent);
    }
    if (suggested) {
        const QPointF spot = positionOf(*suggested);
        painter.setPen(QPen(content_.suggestion.confirmed ? colors().surface : colors().good, 2));
        painter.setBrush(content_.suggestion.confirmed ? colors().good : colors().surface);
        painter.drawEllipse(spot, 6.5, 6.5);
        QRectF room = bounds;
        if (content_.ends) {
            room.setLeft(std::min(spot.x(), endHandle(false).x() + 8));
            room.setRight(std::max(spot.x(), endHandle(true).x() - 8));
        }
        drawTag(painter, room, {spot.x(), bounds.top()}, Qt::AlignBottom,
                tr("suggested %1%2").arg(valueText(*suggested), content_.whoseRate), colors().good);
    }
}

void FinderPlot::paintEnds(QPainter& painter) const {
    if (!content_.ends) {
        return;
    }
    for (const bool upper : {false, true}) {
        const QPointF spot = endHandle(upper);
        drawVerticalLine(painter, lane_->rect(), spot.x(), QPen(withAlpha(colors().muted, 0.45), 1));
        painter.setPen(QPen(colors().accent, 2));
        painter.setBrush(endAt(pointer_) == upper ? colors().accent : colors().surface);
        painter.drawEllipse(spot, 5.5, 5.5);
    }
}

QString FinderPlot::ruleText(QPoint position) const {
    QString text;
    for (std::size_t i = 0; const auto& [name, rate] : content_.rules.named()) {
        if (rate && QLineF(positionOf(*rate), position).length() <= 7) {
            text += tr("fastai's %1, %2: %3\n").arg(name, valueText(*rate), ruleHelp(i));
        }
        ++i;
    }
    return text.isEmpty() ? text : text + tr("It reads a running average, which lags behind this curve.\n");
}

void FinderPlot::paintPointer(QPainter& painter) const {
    if (dragged_) {
        drawBubble(painter, rect(), pointer_,
                   (dragged_->first ? tr("to %1") : tr("from %1")).arg(valueText(dragged_->second)));
    } else if (const auto upper = endAt(pointer_); upper && pointer_.y() >= 0) {
        drawBubble(painter, rect(), pointer_,
                   *upper ? tr("Drag to set where the sweep ends")
                          : tr("Drag to set where the sweep starts"));
    } else if (const auto value = valueAt(pointer_)) {
        const QPointF spot = positionOf(*value);
        drawVerticalLine(painter, lane_->rect(), spot.x(), QPen(colors().muted, 1, Qt::DotLine));
        const QString text = *value == content_.designValue ? tr("The design has %1") : tr("Click to use %1");
        drawBubble(painter, rect(), pointer_, ruleText(pointer_) + text.arg(valueText(*value)));
    }
}

} // namespace lrlab::ui
