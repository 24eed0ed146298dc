#include "ui/schedule/curve_menu.h"

#include "core/curves/shapes.h"
#include "ui/base/qt_text.h"

#include <QMenu>

namespace lrlab::ui {
namespace {

/// Adds entries whose refusals the plot reports.
struct Entries {
    QMenu& menu;
    Plot& plot;

    QAction* add(const QString& text, const std::function<void()>& act) const {
        return menu.addAction(text, &plot, [plot = &plot, act] { plot->attempt(act); });
    }
};

/// The point at which the segment under `position` starts; empty beyond the first and last.
std::optional<std::size_t> segmentAt(const LaneHandles& lane, QPointF position) {
    std::optional<Handle> start = lane.at(position);
    if (!start) {
        for (const Handle& handle : lane.all()) {
            if (lane.positionOf(handle).x() <= position.x()) {
                start = handle;
            }
        }
    }
    return start && *start->item + 1 < lane.curve()->spec.points("points").size() ? start->item
                                                                                  : std::nullopt;
}

void addShapes(const Entries& entries, const LaneHandles& lane, std::size_t segment) {
    const Points& points = lane.curve()->spec.points("points");
    const QStringList labels{QObject::tr("&Linear"), QObject::tr("C&osine"), QObject::tr("Lo&g"),
                             QObject::tr("Square &Root"), QObject::tr("&Hold")};
    entries.menu.addSeparator();
    entries.menu.addAction(QObject::tr("From point %1 to %2").arg(segment + 1).arg(segment + 2))
        ->setEnabled(false);
    auto* group = new QActionGroup(&entries.menu);
    for (std::size_t i = 0; i < shapeNames().size(); ++i) {
        const std::string& shape = shapeNames()[i];
        const bool possible =
            shape != "log" || std::min(points[segment].value, points[segment + 1].value) > 0;
        const QString label = labels[static_cast<qsizetype>(i)] +
                              (possible ? QString() : QObject::tr(" (needs both ends above 0)"));
        QAction* action = entries.add(
            label, [commands = lane.commands(), segment, shape] { commands.setShape(segment, shape); });
        action->setCheckable(true);
        action->setChecked(points[segment].shape == shape);
        action->setEnabled(possible);
        group->addAction(action);
    }
    entries.menu.addSeparator();
}

} // namespace

void addCurveMenu(QMenu& menu, Plot& plot, LaneHandles& lane, QPointF position) {
    if (!lane.curve()) {
        return;
    }
    const Entries entries{menu, plot};
    const CurveCommands commands = lane.commands();
    if (const auto segment = commands.isKind("points") ? segmentAt(lane, position) : std::nullopt) {
        addShapes(entries, lane, *segment);
    }
    const std::optional<Handle> handle = lane.at(position);
    if (handle && lane.canRemove(*handle)) {
        entries.add(QObject::tr("Re&move Point"), [&lane, handle] { lane.remove(*handle); });
    } else if (!handle && behaviour(lane.curve()->spec).insert) {
        entries.add(
            QObject::tr("&Add Point Here"),
            [&lane, at = lane.moveTo(position, valueAxis(lane.lane())->range(), 2)] { lane.insert(at); });
    }
    for (const FormRow::Link& tool : commands.tools(&plot)) {
        entries.add(tool.text, tool.act);
    }
    if (!commands.isKind("points")) {
        entries.add(QObject::tr("Convert to &Points"), [commands] { commands.convert("points"); });
    }
    if (!commands.isKind("list")) {
        entries.add(QObject::tr("Convert to L&ist"), [commands] { commands.convert("list"); });
        entries.add(QObject::tr("Paste &Values"), [commands] { commands.paste(); });
    }
    menu.addSeparator();
}

} // namespace lrlab::ui
