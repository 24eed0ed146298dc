#pragma once

#include "core/curves/curves.h"
#include "ui/document/document.h"
#include "ui/widgets/form.h"

namespace lrlab::ui {

/// Edits to the selected group's curve on one channel, for the form, the plot and the table alike. Each is
/// one undo step, or throws an InputError and changes nothing.
class CurveCommands {
public:
    CurveCommands(Document& document, Channel channel) : document_(&document), channel_(channel) {}

    Document& document() const { return *document_; }
    Channel channel() const { return channel_; }
    /// Null when the group's optimizer makes no use of the channel.
    const PlannedCurve* curve() const;
    CurveContext context() const { return document_->plan().context(*curve()); }
    /// What the group multiplies the curve by.
    double scale() const { return document_->plan().groups[document_->selectedGroup()].scale(channel_); }
    bool isKind(std::string_view name) const { return curve() && curve()->spec.kind().name == name; }

    Project projectWith(const Spec& curve) const;
    void replace(const QString& label, const Spec& curve) const {
        document_->edit(label, projectWith(curve));
    }
    void convert(const char* kind) const;
    /// Makes the curve a list of the numbers on the clipboard.
    void paste() const;
    void setShape(std::size_t point, const std::string& shape) const;

    /// What suits the curve's kind, as links. Dialogs that they open belong to `owner`'s window.
    QList<FormRow::Link> tools(QWidget* owner) const;

private:
    Document* document_;
    Channel channel_;
};

} // namespace lrlab::ui
