#include "ui/landscape/surface_plot.h"

#include "core/landscape/race.h"
#include "ui/base/qt_text.h"
#include "ui/landscape/step_arrows.h"
#include "ui/theme/theme.h"

namespace lrlab::ui {
namespace {

constexpr const char* raceLayer = "race";

bool isNear(QPointF a, QPointF b) { return QLineF(a, b).length() < 12 * typeScale(); }

} // namespace

SurfacePlot::SurfacePlot(Document& document, const RaceView& race)
    : Plot(nullptr), document_(document), race_(race) {
    setObjectName("surfacePlot");
    setAccessibleName(tr("Race over the surface"));
    setAccessibleDescription(
        tr("The arrow keys move the start, + and − zoom, 0 shows it all and Space plays."));
    setFocusPolicy(Qt::StrongFocus);
    setMinimumSize(240, 140);
    addLayer(raceLayer, layer("legend"));
    layer(raceLayer)->setMode(QCPLayer::lmBuffered);
    addPainter("main", [this](QPainter& painter) { paintGround(painter); });
    addPainter(raceLayer, [this](QPainter& painter) { paintRace(painter); });
    addPainter("overlay", [this](QPainter& painter) { paintPointer(painter); });
    restyle = [this] {
        contours_.forget();
        replot(rpQueuedReplot);
    };
    connect(&race, &RaceView::changed, this, &SurfacePlot::followRace);
}

PlaneView SurfacePlot::view() const {
    return PlaneView::filling(viewport().marginsRemoved(QMargins(44, 4, 10, 20) * typeScale()), wanted_);
}

void SurfacePlot::followRace() {
    if (!race_.lead()) {
        surface_.reset();
        return;
    }
    const Spec& model = race_.lead()->plan->task->model;
    const std::optional<Surface> old = std::exchange(surface_, Surface(model));
    const Spec shape = model.with("start", std::nullopt).with("noise", std::nullopt);
    const bool reshaped = std::exchange(shape_, shape) != shape;
    if (reshaped) {
        contours_.forget();
    }
    const Region whole = wholeView();
    const bool outgrown = !surface_->function() && !moved_ && !document_.previewing() &&
                          (reshaped || !view().region.holds(whole.low) || !view().region.holds(whole.high));
    if (!old || outgrown || old->function() != surface_->function() ||
        (old->start() != surface_->start() && !view().region.holds(surface_->start()))) {
        resetView();
    } else if (reshaped) {
        replot(rpQueuedReplot);
    } else {
        refreshRace();
        layer("overlay")->replot();
    }
}

void SurfacePlot::refreshRace() { layer(raceLayer)->replot(); }

void SurfacePlot::followPlayhead(bool enlarging) {
    enlarging_ = enlarging;
    refreshRace();
}

Region SurfacePlot::wholeView() const {
    Region whole = surface_->view();
    for (const Track& track : race_.tracks()) {
        if (surface_->function() || track.wentWrong(never) ||
            !surface_->reach().holds(track.path->points.back())) {
            continue;
        }
        // With room for a minimum that lies a little beyond where it ended.
        const Vector2 end = track.path->points.back();
        const double room = 0.2 * end.sub(surface_->start()).length();
        whole = {{std::min(whole.low.x, end.x - room), std::min(whole.low.y, end.y - room)},
                 {std::max(whole.high.x, end.x + room), std::max(whole.high.y, end.y + room)}};
    }
    return whole;
}

void SurfacePlot::resetView() {
    wanted_ = surface_ ? wholeView() : wanted_;
    moved_ = false;
    replot(rpQueuedReplot);
}

void SurfacePlot::setArrowsShown(bool shown) {
    arrows_ = shown;
    refreshRace();
}

void SurfacePlot::zoom(double factor, Vector2 about) {
    const Region zoomed = wanted_.scaled(factor, about);
    // Beyond these, the axes' numbers run out of digits.
    if (const double size = zoomed.size().length();
        factor < 1 ? size > 1e-5 * (1e-3 + about.length()) : size < 1e9) {
        wanted_ = zoomed;
        moved_ = true;
        replot(rpQueuedReplot);
    }
}

bool SurfacePlot::isOnStart(QPointF position) const {
    return surface_ && isNear(position, view().pixelOf(surface_->start()));
}

const Track* SurfacePlot::trackAt(QPointF position) const {
    const auto found = std::ranges::find_if(race_.tracks(), [&](const Track& track) {
        return track.path && !track.leads &&
               isNear(position,
                      view().pixelOf(track.path->points[std::min(race_.step(), track.path->steps())]));
    });
    return found == race_.tracks().end() ? nullptr : &*found;
}

Project SurfacePlot::withStartAt(QPointF position) const {
    const PlaneView plane = view();
    const QRectF box = plane.box.adjusted(3, 3, -3, -3);
    const Vector2 place = plane.placeAt({std::max(box.left(), std::min(position.x(), box.right())),
                                         std::max(box.top(), std::min(position.y(), box.bottom()))});
    const double grain = std::pow(10.0, std::floor(std::log10(2 / plane.pixelsPerUnit())));
    const auto rounded = [grain](double value) {
        return roundToDigits(std::round(value / grain) * grain, 12) + 0.0;
    };
    Project project = document_.project();
    project.model = project.model->with("start", Numbers{rounded(place.x), rounded(place.y)});
    return project;
}

void SurfacePlot::fillMenu(QMenu& menu, QPoint& position, bool) {
    leaveEvent(nullptr);
    menu.addAction(tr("Start &Here"), this, [this, position] {
        attempt([&] { document_.edit(tr("Move Start"), withStartAt(position)); });
    });
    menu.addAction(tr("Sho&w All"), this, &SurfacePlot::resetView);
    menu.addSeparator();
}

void SurfacePlot::mousePressEvent(QMouseEvent* event) {
    if (event->button() == Qt::RightButton || !surface_) {
        return;
    }
    drag_ = event->button() == Qt::LeftButton && isOnStart(event->position()) ? Drag::Start : Drag::View;
    grip_ = drag_ == Drag::Start ? view().pixelOf(surface_->start()) - event->position() : event->position();
    if (const Track* track = drag_ == Drag::View ? trackAt(event->position()) : nullptr) {
        attempt([&] { document_.edit(tr("Pick Racer"), withLead(document_.project(), track->style)); });
    }
}

void SurfacePlot::mouseDoubleClickEvent(QMouseEvent* event) {
    if (event->button() == Qt::LeftButton && surface_) {
        attempt([&] { document_.edit(tr("Move Start"), withStartAt(event->position())); });
    }
}

void SurfacePlot::mouseMoveEvent(QMouseEvent* event) {
    pointer_ = event->position();
    if (drag_ == Drag::Start && surface_) {
        attempt([&] { document_.preview(withStartAt(event->position() + grip_)); });
    } else if (drag_ == Drag::View) {
        const Vector2 shift =
            view().placeAt(std::exchange(grip_, event->position())).sub(view().placeAt(event->position()));
        wanted_ = {wanted_.low.add(shift), wanted_.high.add(shift)};
        moved_ = true;
        replot(rpQueuedReplot);
    } else {
        setCursor(isOnStart(*pointer_) ? Qt::SizeAllCursor
                                       : (trackAt(*pointer_) ? Qt::PointingHandCursor : Qt::ArrowCursor));
        layer("overlay")->replot();
    }
}

void SurfacePlot::mouseReleaseEvent(QMouseEvent*) {
    if (std::exchange(drag_, Drag::None) == Drag::Start) {
        document_.commitPreview(tr("Move Start"));
    }
}

void SurfacePlot::wheelEvent(QWheelEvent* event) {
    zoom(std::pow(0.8, event->angleDelta().y() / 120.0), view().placeAt(event->position()));
}

void SurfacePlot::keyPressEvent(QKeyEvent* event) {
    const std::map<int, QPointF> moves{
        {Qt::Key_Left, {-1, 0}}, {Qt::Key_Right, {1, 0}}, {Qt::Key_Up, {0, -1}}, {Qt::Key_Down, {0, 1}}};
    const int key = event->key();
    if (moves.contains(key) && surface_ && drag_ == Drag::None) {
        const QPointF to = view().pixelOf(surface_->start()) +
                           moves.at(key) * (event->modifiers().testFlag(Qt::ShiftModifier) ? 40 : 8);
        attempt([&] { document_.edit(tr("Move Start"), withStartAt(to)); });
    } else if (key == Qt::Key_Escape && drag_ == Drag::Start) {
        drag_ = Drag::None;
        document_.cancelPreview();
    } else if (key == Qt::Key_Plus || key == Qt::Key_Equal || key == Qt::Key_Minus) {
        const Vector2 head = race_.anatomy() ? race_.anatomy()->from : race_.lead()->path->points.back();
        zoom(key == Qt::Key_Minus ? 2 : 0.5, view().region.holds(head) ? head : wanted_.middle());
    } else if (key == Qt::Key_0 || key == Qt::Key_Home) {
        resetView();
    } else {
        Plot::keyPressEvent(event);
    }
}

void SurfacePlot::leaveEvent(QEvent*) {
    pointer_.reset();
    layer("overlay")->replot();
}

void SurfacePlot::paintGround(QPainter& painter) {
    if (!surface_) {
        return;
    }
    const PlaneView plane = view();
    contours_.paint(painter, plane, [this](Vector2 at) { return surface_->valueAt(at); });
    paintPlaneAxes(painter, plane);
    painter.setPen(QPen(colors().text, lineScale()));
    const double arm = 9 * typeScale();
    for (const Vector2 minimum :
         surface_->function() ? surface_->function()->minima : std::vector<Vector2>()) {
        if (const QPointF at = plane.pixelOf(minimum); plane.region.holds(minimum)) {
            painter.drawLines(QList<QLineF>{{at - QPointF(arm, 0), at + QPointF(arm, 0)},
                                            {at - QPointF(0, arm), at + QPointF(0, arm)}});
        }
    }
}

void SurfacePlot::paintRace(QPainter& painter) const {
    if (!surface_) {
        return;
    }
    const PlaneView plane = view();
    const std::vector<Track> tracks = inDrawingOrder(race_.tracks());
    painter.setClipRect(plane.box);
    for (const Track& track : tracks) {
        paintWholeWay(painter, plane, track);
    }
    for (const Track& track : tracks) {
        paintWayBehind(painter, plane, track, race_.step());
    }
    if (plane.region.holds(surface_->start())) {
        painter.setPen(QPen(colors().text, 2 * typeScale()));
        painter.setBrush(colors().surface);
        painter.drawEllipse(plane.pixelOf(surface_->start()), 8 * typeScale(), 8 * typeScale());
    }
    for (const Track& track : tracks) {
        paintHead(painter, plane, track, race_.step());
    }
    if (const StepAnatomy* step = arrows_ ? race_.anatomy() : nullptr) {
        paintStep(painter, plane, *step, race_.lead()->color(), enlarging_);
    }
    paintStandings(painter, plane, race_.tracks(), race_.step());
}

void SurfacePlot::paintPointer(QPainter& painter) const {
    const PlaneView plane = view();
    if (!surface_ || !pointer_ || !plane.box.contains(*pointer_) || drag_ == Drag::View) {
        return;
    }
    const bool ofStart = drag_ == Drag::Start || isOnStart(*pointer_);
    const Vector2 at = ofStart ? surface_->start() : plane.placeAt(*pointer_);
    const QString text = tr("x %1 · y %2 · loss %3")
                             .arg(qt(brief(at.x, 4)), qt(brief(at.y, 4)), qt(brief(surface_->valueAt(at))));
    // In a corner, where it covers no path, above the arrows' key.
    drawTag(painter, plane.box, plane.box.bottomRight() - QPointF(4, 6 + 20 * typeScale()),
            Qt::AlignTop | Qt::AlignLeft, ofStart ? tr("drag the start: %1").arg(text) : text, colors().text);
}

} // namespace lrlab::ui
