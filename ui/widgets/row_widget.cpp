#include "ui/widgets/row_widget.h"

#include "ui/base/qt_text.h"
#include "ui/theme/theme.h"
#include "ui/widgets/gallery_box.h"

#include <QAction>
#include <QApplication>
#include <QCheckBox>
#include <QFileDialog>
#include <QGridLayout>
#include <QKeyEvent>
#include <QLineEdit>
#include <QScrollArea>
#include <QStyle>
#include <QTimer>

namespace lrlab::ui {
namespace {

using Type = FormRow::Type;

class TextField : public QLineEdit {
public:
    explicit TextField(std::function<void()> revert) : revert_(std::move(revert)) {
        setProperty("role", "field");
        setMaxLength(std::numeric_limits<int>::max());
    }

protected:
    bool event(QEvent* event) override {
        const auto* key = dynamic_cast<QKeyEvent*>(event);
        if (key && isModified() && event->type() == QEvent::KeyPress && key->key() == Qt::Key_Escape) {
            revert_();
            return true;
        }
        return QLineEdit::event(event);
    }

private:
    std::function<void()> revert_;
};

QLabel* smallLabel(const char* role) {
    QLabel* label = makeLabel(role);
    setRelativeFont(label, 0.9);
    return label;
}

QLabel* labelFor(Type type) {
    switch (type) {
    case Type::Heading: return makeHeading({});
    case Type::Note: return makeLabel("warning");
    case Type::Remark: return smallLabel("muted");
    case Type::Rule: return smallLabel("rule");
    default: return makeLabel("");
    }
}

} // namespace

RowWidget::RowWidget(const FormRow& row, bool stacked, QWidget* parent)
    : QWidget(parent), label_(labelFor(row.type)), explanation_(smallLabel("muted")),
      error_(makeLabel("error")), pointer_(makeLabel("error")) {
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins(0, row.type == Type::Heading ? 8 : 0, 0, 0);
    grid->setVerticalSpacing(3);
    grid->setColumnStretch(1, 1);
    int line = 2;
    for (const auto& [label, name] :
         {std::pair(pointer_, ":pointer"), std::pair(error_, ":error"), std::pair(explanation_, ":help")}) {
        label->setObjectName(row.id + name);
        label->setWordWrap(true);
        label->hide();
        grid->addWidget(label, line++, 0, 1, 2);
    }
    pointer_->setWordWrap(false);
    pointer_->setMinimumWidth(1);
    pointer_->setFont(codeFont());
    if (row.type <= Type::Links) {
        label_->setObjectName(row.id);
        label_->setWordWrap(true);
        label_->setMinimumWidth(1);
        linkRow_ = makeBox(QBoxLayout::LeftToRight, {}, 0);
        linkRow_->addWidget(label_, 1);
        grid->addLayout(linkRow_, 0, 0, 1, 2);
        return;
    }
    editor_ = makeEditor(row.type);
    editor_->setObjectName(row.id);
    editor_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    editor_->setMinimumWidth(fontMetrics().horizontalAdvance("0.000000") + 12);
    followTypeScale(this, [grid, stacked] {
        // Not the label's minimum width, which would linger in its size hint.
        grid->setColumnMinimumWidth(
            0, stacked ? QFontMetrics(QApplication::font()).horizontalAdvance("Validate every") : 0);
    });
    grid->addWidget(label_, 0, 0);
    if (row.type == Type::WideText || row.type == Type::Path) {
        grid->addWidget(editor_, 1, 0, 1, 2);
    } else {
        grid->addWidget(editor_, 0, 1);
    }
    grid->setRowStretch(line, 1);
}

QList<QWidget*> RowWidget::stops() const {
    return editor_ ? QList{editor_} : QList<QWidget*>(links_.begin(), links_.end());
}

QString RowWidget::error() const { return error_->isHidden() ? QString() : error_->text(); }

void RowWidget::present(const FormRow& row) {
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
    label_->setVisible(!row.label.isEmpty() || !editor_);
    explanation_->setText(row.help);
    explanation_->setVisible(row.explained);
    setToolTip(
        toolTipText(row.type == Type::Path && !row.value.isEmpty() ? row.value + '\n' + row.help : row.help));
    setEnabled(row.enabled);
    presentLinks();
    if (editor_) {
        editor_->setAccessibleName(row.label.isEmpty() ? row.placeholder : row.label);
        editor_->setAccessibleDescription(row.help);
    }
    // Refused text stays to be corrected; any other refusal is outdated by the next change.
    if ((valueChanged && !previewing_) || !text_) {
        revert();
    }
}

void RowWidget::presentLinks() {
    while (links_.size() < row_.links.size()) {
        QPushButton* button = makeButton("", "smallLink", {}, {});
        connect(button, &QPushButton::clicked, this,
                [this, index = links_.size()] { attempt(row_.links.value(index).act); });
        // Beside a heading they stand at the right, and by themselves at the left.
        linkRow_->insertWidget(row_.type == Type::Links ? static_cast<int>(links_.size()) : -1, button, 0,
                               Qt::AlignTop);
        links_ << button;
    }
    for (qsizetype i = 0; i < links_.size(); ++i) {
        const FormRow::Link link = row_.links.value(i);
        links_[i]->setVisible(i < row_.links.size());
        links_[i]->setObjectName(link.id);
        links_[i]->setText(link.text);
        links_[i]->setToolTip(toolTipText(link.help));
    }
}

void RowWidget::revert() {
    setError({});
    showValue();
}

void RowWidget::retire() {
    row_.commit = {};
    row_.preview = {};
    previewing_ = false;
    row_.links.clear();
    for (QWidget* child : findChildren<QWidget*>()) {
        child->setObjectName({});
    }
    hide();
    deleteLater();
}

QWidget* RowWidget::makeEditor(Type type) {
    if (type == Type::Gallery) {
        auto* gallery = new GalleryBox;
        gallery->sketch = [this](const QString& value) { return row_.sketch(value); };
        choice_ = gallery;
    }
    if (type == Type::Choice || type == Type::Gallery) {
        choice_ = choice_ ? choice_ : new ChoiceBox;
        connect(choice_, &QComboBox::activated, this, [this] { commit(choice_->currentData().toString()); });
        return choice_;
    }
    if (type == Type::Flag) {
        flag_ = new QCheckBox;
        flag_->setMinimumHeight(22);
        connect(flag_, &QCheckBox::clicked, this, [this](bool on) { commit(on ? "true" : "false"); });
        return flag_;
    }
    text_ = new TextField([this] {
        abandonPreview();
        revert();
    });
    connect(text_, &QLineEdit::textEdited, this, &RowWidget::preview);
    connect(text_, &QLineEdit::editingFinished, this, [this] {
        if (text_->isModified() || previewing_) {
            commit(text_->text());
        }
    });
    if (type == Type::Path) {
        QAction* browse =
            text_->addAction(style()->standardIcon(QStyle::SP_DirOpenIcon), QLineEdit::TrailingPosition);
        browse->setToolTip(tr("Browse…"));
        text_->findChild<QAbstractButton*>()->setAccessibleName(tr("Browse"));
        connect(browse, &QAction::triggered, this, [this] {
            auto* dialog = new QFileDialog(this, row_.label);
            dialog->setFileMode(row_.id.endsWith("path") ? QFileDialog::Directory
                                                         : QFileDialog::ExistingFile);
            dialog->setAttribute(Qt::WA_DeleteOnClose);
            connect(dialog, &QFileDialog::fileSelected, this, &RowWidget::commit);
            dialog->open();
        });
    }
    return text_;
}

void RowWidget::showValue() {
    if (text_) {
        text_->setText(row_.value);
        text_->setPlaceholderText(row_.placeholder);
        // A path's end says more than its start.
        text_->setCursorPosition(
            text_->hasFocus() || row_.type == Type::Path ? static_cast<int>(row_.value.size()) : 0);
    } else if (choice_) {
        choice_->setCurrentIndex(choice_->findData(row_.value));
    } else if (flag_) {
        flag_->setChecked(row_.value == "true");
    }
}

void RowWidget::preview(const QString& text) {
    if (!row_.preview) {
        return;
    }
    previewing_ = true;
    try {
        // A copy, since it replaces the row.
        std::function(row_.preview)(text);
        setError({});
    } catch (const InputError& error) {
        showRefusal(error);
    }
}

void RowWidget::abandonPreview() {
    if (previewing_ && row_.abandon) {
        std::function(row_.abandon)();
    }
    previewing_ = false;
}

void RowWidget::commit(const QString& value) {
    abandonPreview();
    // A copy, since committing replaces the row.
    attempt([&, apply = row_.commit] {
        if (apply && value != row_.value) {
            apply(value);
        }
    });
}

void RowWidget::attempt(const std::function<void()>& act) {
    try {
        if (act) {
            act();
        }
        revert();
    } catch (const InputError& error) {
        showRefusal(error);
        if (!text_) {
            showValue();
        }
    }
}

void RowWidget::showRefusal(const InputError& error) {
    const QString field = qt(error.field());
    const bool needsNoPath = field.isEmpty() || row_.id.section('.', -1) == field.section('.', -1) ||
                             row_.id.startsWith(field + '.') ||
                             field.startsWith(row_.id.section('[', 0, 0) + '[') ||
                             qt(error.problem()).contains("group \"");
    setError((editor_ && !row_.label.isEmpty() ? row_.label + ": " : QString()) +
             qt(needsNoPath ? error.problem() : error.what()));
    if (text_ && error.offset()) {
        const QString text = text_->text().trimmed();
        const auto at = QString::fromUtf8(text.toUtf8().left(static_cast<qsizetype>(*error.offset()))).size();
        const qsizetype room = width() / pointer_->fontMetrics().horizontalAdvance('m');
        const qsizetype first =
            std::clamp<qsizetype>(at - room / 2, 0, std::max<qsizetype>(0, text.size() + 1 - room));
        pointer_->setText(text.mid(first, room) + '\n' + QString(at - first, ' ') + '^');
        pointer_->show();
    }
}

void RowWidget::setError(const QString& message) {
    pointer_->hide();
    error_->setText(message);
    error_->setVisible(!message.isEmpty());
    if (text_) {
        setStyleProperty(text_, "invalid", !message.isEmpty());
    }
    for (QWidget* owner = parentWidget(); owner && !message.isEmpty(); owner = owner->parentWidget()) {
        if (auto* area = qobject_cast<QScrollArea*>(owner)) {
            // Once the form has made room for it.
            QTimer::singleShot(50, error_,
                               [area, label = error_] { area->ensureWidgetVisible(label, 0, 12); });
        }
    }
}

} // namespace lrlab::ui
