#pragma once

#include "core/tuning/tune_options.h"
#include "ui/document/document.h"
#include "ui/widgets/basics.h"
#include "ui/widgets/form.h"

namespace lrlab::ui {

/// What the next tuning may vary, its rivals and its budget.
class TuneForm : public QWidget {
    Q_OBJECT
public:
    explicit TuneForm(const Document& document, QWidget* parent = nullptr);

    /// Without what the design has no use for. That stays ticked for when it has.
    TuneOptions options() const;
    void setOptions(const TuneOptions& options);
    void refresh();

signals:
    void edited();

private:
    QCheckBox* makeTick(const std::string& name, const QString& label, const QString& help);
    void listRivals();
    void choose(Strings& list, const std::string& name, bool chosen);

    const Document& document_;
    TuneOptions options_;
    std::map<std::string, QCheckBox*> ticks_;
    QPushButton* rivals_;
    Form* budget_;
};

} // namespace lrlab::ui
