#include "ui/schedule/curve_commands.h"

#include "core/base/input_error.h"
#include "core/curves/list_edits.h"
#include "core/project/edits.h"
#include "ui/document/group_cells.h"
#include "ui/schedule/curve_table.h"

#include <QClipboard>
#include <QGuiApplication>

namespace lrlab::ui {

const PlannedCurve* CurveCommands::curve() const {
    const Plan& plan = document_->plan();
    const std::size_t group = document_->selectedGroup();
    return whyUnused(plan.groups[group], channel_).empty() ? plan.curve(group, channel_) : nullptr;
}

Project CurveCommands::projectWith(const Spec& curve) const {
    return withCurve(document_->project(), document_->selectedGroup(), channel_, curve);
}

void CurveCommands::convert(const char* kind) const {
    replace(QObject::tr("Convert %1").arg(channelLabel(channel_)),
            convertCurve(curve()->spec, curve()->curve, context(), findKind(curveKinds(), kind)));
}

void CurveCommands::paste() const {
    const std::string text = QGuiApplication::clipboard()->text().toStdString();
    if (trim(text).empty()) {
        throw InputError("", "the clipboard has no numbers; copy a column or a Python list first");
    }
    replace(QObject::tr("Paste Values"), listFromText(text));
}

void CurveCommands::setShape(std::size_t point, const std::string& shape) const {
    Points points = curve()->spec.points("points");
    points.at(point).shape = shape;
    replace(QObject::tr("Change Shape"), curve()->spec.with("points", std::move(points)));
}

QList<FormRow::Link> CurveCommands::tools(QWidget* owner) const {
    const QString id = QString(channelName(channel_)) + ':';
    const CurveCommands self = *this;
    QList<FormRow::Link> links;
    if (isKind("list") || isKind("points")) {
        links.append({id + "table", QObject::tr("Table…"), QObject::tr("Edits the numbers in a table"),
                      [self, owner] { CurveTable::show(self, owner->window()); }});
    }
    if (isKind("list")) {
        links.append({id + "smooth", QObject::tr("Smooth"),
                      QObject::tr("Evens out a shaky line. Use it again for more"),
                      [self] { self.replace(QObject::tr("Smooth"), smoothedList(self.curve()->spec)); }});
        links.append({id + "paste", QObject::tr("Paste"),
                      QObject::tr("Takes a spreadsheet's column or a Python list from the clipboard"),
                      [self] { self.paste(); }});
    }
    if (isKind("list") && !curveNotice(curve()->spec, context()).empty()) {
        links.append({id + "fill", QObject::tr("Fit run"),
                      QObject::tr("Stretches or squeezes the list to the run's length"), [self] {
                          self.replace(QObject::tr("Fit List to Run"),
                                       listFillingRun(self.curve()->spec, self.context()));
                      }});
    }
    return links;
}

} // namespace lrlab::ui
