#pragma once

#include "core/experiments/sweep_plans.h"
#include "ui/document/document.h"
#include "ui/widgets/form.h"

class QPushButton;

namespace lrlab::ui {

/// The options of the next range test. The less usual ones are folded away.
class FinderForm : public QWidget {
    Q_OBJECT
public:
    explicit FinderForm(const Document& document, QWidget* parent = nullptr);

    const SweepOptions& options() const { return options_; }
    /// Throws an InputError, and changes nothing, when they are wrong.
    void setOptions(const SweepOptions& options);
    /// Drops choices that the design no longer offers, and shows the rest.
    void refresh();
    void unfold();

signals:
    /// The user changed an option in the form.
    void edited();

private:
    using Setter = std::function<void(SweepOptions&, const std::string&)>;

    FormRow row(const char* id, const QString& label, const QString& help, const QString& value,
                const Setter& set, const QList<FormRow::Choice>& choices = {});
    std::vector<FormRow> rangeRows();
    std::vector<FormRow> readingRows();
    std::vector<FormRow> comparisonRows();

    const Document& document_;
    SweepOptions options_;
    /// The design is slow, so the options were set to one sweep and no trials.
    bool quickFirst_ = false;
    std::array<Form*, 3> lines_;
    QPushButton* more_;
};

} // namespace lrlab::ui
