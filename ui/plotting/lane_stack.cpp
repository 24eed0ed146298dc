#include "ui/plotting/lane_stack.h"

#include "ui/theme/theme.h"

namespace lrlab::ui {
namespace {

/// The id under which the lower section's own weight is kept.
constexpr const char* lowerSection = "";
constexpr double usualLowerWeight = 100;
constexpr double lowestLane = 36;
constexpr double edgeReach = 4;

/// What the last lane needs beyond its height, for the ticks and the title under it.
double axisRoom() { return 2 * QFontMetricsF(smallFont()).height() + 8; }

QRectF titleOf(const QCPAxisRect* lane) {
    return {QPointF(lane->outerRect().left(), lane->top()), QSizeF(26 * typeScale(), lane->height())};
}

} // namespace

LaneStack::LaneStack(Plot& plot) : plot_(plot), aligned_(new QCPMarginGroup(&plot)) {
    plot.installEventFilter(this);
    plot.addPainter("overlay", [this](QPainter& painter) { paint(painter); });
}

void LaneStack::setLanes(std::vector<Lane> lanes) {
    if (lanes != lanes_) {
        lanes_ = std::move(lanes);
        arrange();
    }
}

void LaneStack::setFolded(const QString& id, bool folded) {
    if (!folded || open_.size() > 1) {
        folded_[id] = folded;
        arrange();
    }
}

void LaneStack::arrange() {
    open_ = lanes_;
    std::erase_if(open_, [this](const Lane& lane) { return isFolded(lane); });
    if (open_.empty() && !lanes_.empty()) {
        open_ = {lanes_.front()};
    }
    QCPLayoutGrid* grid = plot_.plotLayout();
    for (QCPAxisRect* rect : plot_.findChildren<QCPAxisRect*>()) {
        if (rect->layout()) {
            grid->take(rect);
        }
        rect->setVisible(false);
        rect->setMarginGroup(QCP::msAll, nullptr);
    }
    grid->simplify();
    for (int row = 0; const Lane& lane : open_) {
        grid->addElement(row++, 0, lane.rect);
        lane.rect->setVisible(true);
        lane.rect->setMarginGroup(QCP::msLeft | QCP::msRight, aligned_);
        lane.rect->setMinimumSize(50, 1);
    }
    hover({});
    fit();
    emit rearranged();
}

Numbers LaneStack::heights() const {
    double upper = 0;
    double lower = 0;
    for (const Lane& lane : open_) {
        (lane.isUpper ? upper : lower) += weightOf(lane.id, lane.weight);
    }
    const double section = lower > 0 ? weightOf(lowerSection, usualLowerWeight) : 0;
    const double pixels = std::max(1.0, plot_.height() - axisRoom()) / (upper + section);
    Numbers heights;
    for (const Lane& lane : open_) {
        heights.push_back(pixels * weightOf(lane.id, lane.weight) * (lane.isUpper ? 1 : section / lower));
    }
    return heights;
}

void LaneStack::fit() {
    const Numbers all = heights();
    for (std::size_t row = 0; row < all.size(); ++row) {
        plot_.plotLayout()->setRowStretchFactor(static_cast<int>(row),
                                                all[row] + (row + 1 == all.size() ? axisRoom() : 0));
    }
}

void LaneStack::moveEdge(std::size_t edge, double y) {
    const Numbers before = heights();
    const double top =
        std::accumulate(before.begin(), before.begin() + static_cast<std::ptrdiff_t>(edge), 0.0);
    const double both = before[edge] + before[edge + 1];
    if (both < 2 * lowestLane) {
        return;
    }
    const double above = std::clamp(y - top, lowestLane, both - lowestLane);
    const auto scale = [this](const QString& id, double usual, double factor) {
        weights_[id] = weightOf(id, usual) * factor;
    };
    scale(open_[edge].id, open_[edge].weight, above / before[edge]);
    scale(open_[edge + 1].id, open_[edge + 1].weight, (both - above) / before[edge + 1]);
    if (open_[edge].isUpper && !open_[edge + 1].isUpper) {
        const double lower =
            std::accumulate(before.begin() + static_cast<std::ptrdiff_t>(edge) + 1, before.end(), 0.0);
        scale(lowerSection, usualLowerWeight, (lower + before[edge] - above) / lower);
    }
    fit();
    emit rearranged();
}

void LaneStack::fillMenu(QMenu& menu) {
    for (const Lane& lane : lanes_) {
        QAction* action = menu.addAction(lane.rect->objectName().replace('&', "&&"), this,
                                         [this, id = lane.id](bool open) { setFolded(id, !open); });
        action->setObjectName("lane:" + lane.id);
        action->setCheckable(true);
        action->setChecked(lane.rect->visible());
        action->setEnabled(!lane.rect->visible() || open_.size() > 1);
    }
    menu.addSeparator();
    QAction* reset = menu.addAction(tr("&Reset the Lanes"), this, [this] { restore({}); });
    reset->setObjectName("resetLanes");
    reset->setEnabled(!weights_.isEmpty() || !folded_.isEmpty());
}

QVariantMap LaneStack::saved() const { return {{"weights", weights_}, {"folded", folded_}}; }

void LaneStack::restore(const QVariantMap& saved) {
    weights_ = saved.value("weights").toMap();
    weights_.removeIf([](const QVariantMap::iterator& weight) {
        return !Bounds::between(1e-3, 1e6).holds(weight->toDouble());
    });
    folded_ = saved.value("folded").toMap();
    arrange();
}

std::vector<std::pair<const LaneStack::Lane*, QRectF>> LaneStack::foldedNames() const {
    const QFontMetricsF metrics(smallFont());
    std::vector<std::pair<const Lane*, QRectF>> names;
    QRectF place(4, plot_.height() - metrics.height() - 6, 0, metrics.height() + 4);
    for (const Lane& lane : lanes_) {
        // The axis's title is in the middle. Those that do not fit before it are left to the menu.
        const double width = metrics.horizontalAdvance("+ " + lane.rect->objectName()) + 12;
        if (!lane.rect->visible() && place.right() + width < 0.47 * plot_.width()) {
            place = {place.right(), place.top(), width, place.height()};
            names.emplace_back(&lane, place);
        }
    }
    return names;
}

QRectF LaneStack::placeOfFolded(const QString& id) const {
    for (const auto& [lane, place] : foldedNames()) {
        if (lane->id == id) {
            return place;
        }
    }
    return {};
}

LaneStack::Spot LaneStack::spotAt(QPointF position) const {
    for (const auto& [lane, place] : foldedNames()) {
        if (place.contains(position)) {
            return {{}, lane->id};
        }
    }
    for (std::size_t i = 0; open_.size() > 1 && i < open_.size(); ++i) {
        if (i + 1 < open_.size() &&
            std::abs(position.y() - open_[i].rect->outerRect().bottom() - 2) <= edgeReach) {
            return {i, {}};
        }
        if (titleOf(open_[i].rect).contains(position)) {
            return {{}, open_[i].id};
        }
    }
    return {};
}

void LaneStack::hover(const Spot& spot) {
    if (spot != Spot()) {
        plot_.setCursor(spot.edge ? Qt::SplitVCursor : Qt::PointingHandCursor);
    } else if (hovered_ != Spot()) {
        plot_.unsetCursor();
    }
    dragging_ = dragging_ && spot.edge;
    hovered_ = spot;
}

bool LaneStack::eventFilter(QObject*, QEvent* event) {
    if (event->type() == QEvent::Leave && !dragging_) {
        hover({});
    }
    const auto* mouse = dynamic_cast<QMouseEvent*>(event);
    return mouse && takeMouse(*mouse);
}

bool LaneStack::takeMouse(const QMouseEvent& mouse) {
    if (mouse.type() == QEvent::MouseMove && dragging_) {
        moveEdge(*hovered_.edge, mouse.position().y() - 2);
        return true;
    }
    const bool presses = mouse.button() == Qt::LeftButton && mouse.type() != QEvent::MouseButtonRelease;
    if (presses || mouse.buttons() == Qt::NoButton) {
        dragging_ = false;
        hover(spotAt(mouse.position()));
    }
    if (!presses || hovered_ == Spot()) {
        return false;
    }
    dragging_ = hovered_.edge.has_value();
    // The second click of two would fold the lane that has moved under the pointer.
    if (const QString id = hovered_.lane; !dragging_ && mouse.type() != QEvent::MouseButtonDblClick) {
        setFolded(id, std::ranges::count(open_, id, &Lane::id) > 0);
    }
    return true;
}

void LaneStack::paint(QPainter& painter) const {
    for (const auto& [lane, place] : foldedNames()) {
        drawTag(painter, plot_.rect(), place.center(), {}, "+ " + lane->rect->objectName(),
                hovered_.lane == lane->id ? colors().text : colors().accent);
    }
    if (hovered_.edge) {
        const double y = open_[*hovered_.edge].rect->outerRect().bottom() + 2.5;
        painter.setPen(QPen(colors().accent, 1));
        painter.drawLine(QLineF(6, y, plot_.width() - 6, y));
    } else if (const auto lane = std::ranges::find(open_, hovered_.lane, &Lane::id); lane != open_.end()) {
        drawBubble(painter, plot_.rect(), titleOf(lane->rect).center(),
                   tr("Click to fold this lane, or drag its edge"));
    }
}

} // namespace lrlab::ui
