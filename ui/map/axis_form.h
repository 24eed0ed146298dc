#pragma once

#include "core/lab/searches.h"
#include "ui/document/document.h"
#include "ui/widgets/form.h"

namespace lrlab::ui {

/// One axis of the next map.
class AxisForm : public Form {
    Q_OBJECT
public:
    /// `id` starts the names of its fields. `preferred` are the variables to begin with, the best first. An
    /// axis that `isOptional` can be switched off.
    AxisForm(const Document& document, const Searches& searches, QString id, QString label, Strings preferred,
             bool isOptional);

    bool isOff() const { return isOff_; }
    void switchOff();
    /// Empty when it is off, or the design has nothing to vary.
    std::optional<MapAxis> axis() const;
    /// Shows the range of a map's axis.
    void setAxis(const MapAxis& axis);
    /// Turns to another variable if the design has lost this one.
    void refresh();

signals:
    void edited();

private:
    struct Range {
        std::string variable;
        Spacing spacing = Spacing::Linear;
        double first = 0;
        double last = 1;
        Step count = 9;
    };

    Range usualRange(const Variable& variable) const;
    FormRow row(const char* id, const QString& label, const QString& help, const QString& value,
                const std::function<void(Range&, const Variable&, const std::string&)>& set);

    const Document& document_;
    const Searches& searches_;
    QString id_;
    QString label_;
    Strings preferred_;
    bool isOptional_;
    bool isOff_ = false;
    Range range_;
    /// Until the user sets it, the range follows the design and the range test.
    bool chosen_ = false;
};

} // namespace lrlab::ui
