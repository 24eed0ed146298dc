#pragma once

#include "core/base/input_error.h"
#include "ui/widgets/form.h"

class QCheckBox;
class QComboBox;
class QLabel;
class QLineEdit;
class QPushButton;

namespace lrlab::ui {

/// The widgets of one row of a form.
class RowWidget : public QWidget {
public:
    /// With `stacked`, its label is as wide as those of the rows above and below.
    RowWidget(const FormRow& row, bool stacked, QWidget* parent);

    /// `row` must be of the type that it was made for.
    void present(const FormRow& row);
    /// Gives up refused text.
    void revert();
    /// A row on its way out loses the focus, which must not count as the user's doing.
    void retire();

    FormRow::Type type() const { return row_.type; }
    /// What the Tab key stops at, in order.
    QList<QWidget*> stops() const;
    QString error() const;

private:
    QWidget* makeEditor(FormRow::Type type);
    void presentLinks();
    void showValue();
    void commit(const QString& value);
    void preview(const QString& text);
    void abandonPreview();
    void attempt(const std::function<void()>& act);
    void showRefusal(const InputError& error);
    void setError(const QString& message);

    FormRow row_;
    QLabel* label_ = nullptr;
    QLabel* explanation_;
    QLabel* error_;
    /// The refused text with a mark under the character at fault.
    QLabel* pointer_;
    QWidget* editor_ = nullptr;
    QLineEdit* text_ = nullptr;
    QComboBox* choice_ = nullptr;
    QCheckBox* flag_ = nullptr;
    QBoxLayout* linkRow_ = nullptr;
    QList<QPushButton*> links_;
    /// The row's value follows the typing, and must not replace it.
    bool previewing_ = false;
};

} // namespace lrlab::ui
