#include "ui/widgets/form.h"

#include "core/base/input_error.h"
#include "ui/qt_text.h"
#include "ui/widgets/basics.h"

#include <QCheckBox>
#include <QGridLayout>
#include <QKeyEvent>
#include <QLineEdit>

namespace lrlab::ui {
namespace {

class TextField : public QLineEdit {
public:
    std::function<void()> revert;

    TextField() {
        setProperty("role", "field");
        setMaxLength(std::numeric_limits<int>::max());
    }

protected:
    bool event(QEvent* event) override {
        const auto* key = dynamic_cast<QKeyEvent*>(event);
        // With nothing typed, Undo means the project's last change and not this field's.
        if (key && !isModified() && (key->matches(QKeySequence::Undo) || key->matches(QKeySequence::Redo))) {
            event->ignore();
            return false;
        }
        if (key && event->type() == QEvent::KeyPress && key->key() == Qt::Key_Escape) {
            revert();
            return true;
        }
        return QLineEdit::event(event);
    }
};

} // namespace

class Form::RowWidget : public QWidget {
public:
    RowWidget(const FormRow& row, bool stacked, QWidget* parent)
        : QWidget(parent), error_(makeLabel("error")) {
        using enum FormRow::Type;
        auto* grid = new QGridLayout(this);
        grid->setContentsMargins(0, row.type == Heading ? 12 : 0, 0, 0);
        grid->setVerticalSpacing(3);
        grid->setColumnStretch(1, 1);
        label_ = row.type == Heading ? makeHeading({}) : makeLabel(row.type == Note ? "warning" : "");
        error_->setObjectName(row.id + ":error");
        error_->setWordWrap(true);
        error_->hide();
        grid->addWidget(error_, 1, 0, 1, 2);
        if (row.type == Heading || row.type == Note) {
            label_->setObjectName(row.id);
            label_->setWordWrap(true);
            label_->setMinimumWidth(1);
            grid->addWidget(label_, 0, 0, 1, 2);
            return;
        }
        editor_ = makeEditor(row.type);
        editor_->setObjectName(row.id);
        editor_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        editor_->setMinimumWidth(fontMetrics().horizontalAdvance("0.000000") + 12);
        label_->setMinimumWidth(stacked ? fontMetrics().horizontalAdvance("Validate every") : 0);
        grid->addWidget(label_, 0, 0);
        grid->addWidget(editor_, 0, 1);
        grid->setRowStretch(2, 1);
    }

    QWidget* editor() const { return editor_; }
    QString error() const { return error_->isHidden() ? QString() : error_->text(); }

    void present(const FormRow& row) {
        const bool valueChanged = row.value != row_.value || row.placeholder != row_.placeholder;
        if (choice_ && row.choices != row_.choices) {
            choice_->clear();
            for (const FormRow::Choice& choice : row.choices) {
                choice_->addItem(choice.label, choice.value);
                choice_->setItemData(choice_->count() - 1, toolTipText(choice.help), Qt::ToolTipRole);
            }
        }
        row_ = row;
        label_->setText(row.label);
        setToolTip(toolTipText(row.help));
        if (editor_) {
            editor_->setAccessibleName(row.label);
            editor_->setAccessibleDescription(row.help);
        }
        if (valueChanged) {
            revert();
        } else if (!text_) {
            showValue();
        }
    }

    void revert() {
        setError({});
        showValue();
    }

    /// A row on its way out loses the focus, which must not count as the user's doing.
    void retire() {
        row_.commit = {};
        if (editor_) {
            editor_->setObjectName({});
        }
        hide();
        deleteLater();
    }

private:
    QWidget* makeEditor(FormRow::Type type) {
        if (type == FormRow::Type::Choice) {
            choice_ = new ChoiceBox;
            connect(choice_, &QComboBox::activated, this,
                    [this] { commit(choice_->currentData().toString()); });
            return choice_;
        }
        if (type == FormRow::Type::Flag) {
            flag_ = new QCheckBox;
            flag_->setMinimumHeight(22);
            connect(flag_, &QCheckBox::clicked, this, [this](bool on) { commit(on ? "true" : "false"); });
            return flag_;
        }
        text_ = new TextField;
        text_->revert = [this] { revert(); };
        connect(text_, &QLineEdit::editingFinished, this, [this] {
            if (text_->isModified()) {
                commit(text_->text());
            }
        });
        return text_;
    }

    void showValue() {
        if (text_) {
            text_->setText(row_.value);
            text_->setPlaceholderText(row_.placeholder);
            text_->setCursorPosition(text_->hasFocus() ? static_cast<int>(row_.value.size()) : 0);
        } else if (choice_) {
            choice_->setCurrentIndex(choice_->findData(row_.value));
        } else if (flag_) {
            flag_->setChecked(row_.value == "true");
        }
    }

    void commit(const QString& value) {
        // A copy, since committing replaces the row.
        const auto apply = row_.commit;
        try {
            if (apply && value != row_.value) {
                apply(value);
            }
            revert();
        } catch (const InputError& error) {
            const QString field = qt(error.field());
            const bool aboutThisRow = field.isEmpty() || row_.id.section('.', -1) == field.section('.', -1) ||
                                      row_.id.startsWith(field + '.');
            setError(row_.label + ": " + qt(aboutThisRow ? error.problem() : error.what()));
            if (!text_) {
                showValue();
            }
        }
    }

    void setError(const QString& message) {
        error_->setText(message);
        error_->setVisible(!message.isEmpty());
        if (text_) {
            setStyleProperty(text_, "invalid", !message.isEmpty());
        }
    }

    FormRow row_;
    QLabel* label_ = nullptr;
    QLabel* error_;
    QWidget* editor_ = nullptr;
    TextField* text_ = nullptr;
    QComboBox* choice_ = nullptr;
    QCheckBox* flag_ = nullptr;
};

Form::Form(QBoxLayout::Direction direction, QWidget* parent)
    : QWidget(parent), layout_(makeBox(direction, {}, direction == QBoxLayout::TopToBottom ? 5 : 14, this)) {}

void Form::setRows(const std::vector<FormRow>& rows) {
    QStringList order;
    for (const FormRow& row : rows) {
        order << row.id;
        RowWidget*& widget = widgets_[row.id];
        if (!widget) {
            widget = new RowWidget(row, layout_->direction() == QBoxLayout::TopToBottom, this);
        }
        widget->present(row);
    }
    if (order == order_) {
        return;
    }
    for (const QString& id : std::exchange(order_, order)) {
        layout_->removeWidget(widgets_[id]);
        if (!order.contains(id)) {
            widgets_.extract(id).mapped()->retire();
        }
    }
    QWidget* previous = nullptr;
    for (const QString& id : order_) {
        RowWidget* widget = widgets_[id];
        layout_->addWidget(widget);
        widget->show();
        if (previous && widget->editor()) {
            setTabOrder(previous, widget->editor());
        }
        previous = widget->editor() ? widget->editor() : previous;
    }
}

void Form::clearErrors() {
    for (const auto& [id, widget] : widgets_) {
        if (!widget->error().isEmpty()) {
            widget->revert();
        }
    }
}

QString Form::firstError() const {
    for (const QString& id : order_) {
        if (QString error = widgets_.at(id)->error(); !error.isEmpty()) {
            return error;
        }
    }
    return {};
}

} // namespace lrlab::ui
