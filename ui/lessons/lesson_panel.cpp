#include "ui/lessons/lesson_panel.h"

#include "ui/base/qt_text.h"
#include "ui/widgets/basics.h"

#include <QScopedValueRollback>
#include <QScrollArea>
#include <QScrollBar>
#include <QTextBlock>
#include <QTextCursor>
#include <QTextDocument>
#include <QTimer>

namespace lrlab::ui {
namespace {

/// A button whose text wraps.
class ChoiceButton : public QPushButton {
public:
    explicit ChoiceButton(const QString& text) : label_(makeLabel("", text)) {
        label_->setWordWrap(true);
        label_->setAttribute(Qt::WA_TransparentForMouseEvents);
        makeBox(QBoxLayout::TopToBottom, {10, 7, 8, 7}, 0, this)->addWidget(label_);
        setAccessibleName(text);
        setProperty("role", "choice");
        setCursor(Qt::PointingHandCursor);
        setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    }

    QSize sizeHint() const override { return layout()->sizeHint(); }
    void mark(const char* role, const QString& sign) {
        setStyleProperty(this, "role", role);
        label_->setText(sign + ' ' + label_->text());
    }

private:
    QLabel* label_;
};

QLabel* makeProse(const char* objectName) {
    QLabel* label = makeLabel("");
    label->setObjectName(objectName);
    label->setWordWrap(true);
    label->setMinimumWidth(1);
    return label;
}

/// Any HTML in it stays text, and it loads no images. Its type is left to the label.
void setMarkdown(QLabel* label, const std::string& markdown) {
    QTextDocument document;
    document.setMarkdown(qt(markdown).replace("![", "!\\["),
                         QTextDocument::MarkdownFeatures(QTextDocument::MarkdownNoHTML));
    for (QTextBlock block = document.begin(); block.isValid(); block = block.next()) {
        QTextBlockFormat format;
        format.setLineHeight(118, QTextBlockFormat::ProportionalHeight);
        format.setTopMargin(0);
        format.setBottomMargin(block.next().isValid() ? 8 : 0);
        QTextCursor(block).mergeBlockFormat(format);
    }
    label->setTextFormat(Qt::RichText);
    label->setText(document.toHtml().replace(QRegularExpression("<body[^>]*>"), "<body>"));
}

} // namespace

LessonPanel::LessonPanel(std::function<bool()> mayLeaveScene,
                         std::function<std::optional<Project>()> editedProject)
    : mayLeaveScene_(std::move(mayLeaveScene)), editedProject_(std::move(editedProject)),
      scroller_(new QScrollArea), heading_(makeHeading({})), title_(makeProse("lessonTitle")),
      text_(makeProse("lessonText")), choiceRows_(makeBox(QBoxLayout::TopToBottom, {}, 6)),
      reveal_(makeButton("lessonReveal", "", tr("Show me"),
                         tr("Makes the change for you, and says what happened and why"))),
      verdict_(makeProse("lessonVerdict")), result_(makeProse("lessonResult")), place_(makeLabel("muted")),
      back_(makeButton("lessonBack", "", tr("Back"), tr("The page before (Page Up)"))),
      next_(makeButton("lessonNext", "", {}, tr("The next page (Page Down)"))) {
    heading_->setWordWrap(true);
    place_->setObjectName("lessonPlace");
    for (QLabel* label : {title_, verdict_}) {
        QFont font = label->font();
        font.setBold(true);
        label->setFont(font);
    }
    setRelativeFont(title_, 1.35);
    for (QLabel* label : {text_, verdict_, result_}) {
        setRelativeFont(label, 1.08);
    }
    auto* content = new QWidget;
    QBoxLayout* rows = makeBox(QBoxLayout::TopToBottom, {14, 12, 10, 10}, 10, content);
    rows->addWidget(heading_);
    rows->addWidget(title_);
    rows->addWidget(text_);
    rows->addLayout(choiceRows_);
    rows->addWidget(reveal_, 0, Qt::AlignLeft);
    rows->addWidget(verdict_);
    rows->addWidget(result_);
    rows->addStretch(1);
    scroller_->setWidget(content);
    scroller_->setWidgetResizable(true);
    scroller_->setFrameShape(QFrame::NoFrame);
    scroller_->setFocusPolicy(Qt::NoFocus);
    scroller_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    QPushButton* reset = makeButton("lessonReset", "link", tr("Reset"),
                                    tr("Reads the lesson's file again, and starts this page over"));
    QBoxLayout* turning = makeBox(QBoxLayout::LeftToRight, {14, 4, 10, 9}, 5);
    turning->addWidget(place_);
    turning->addWidget(reset);
    turning->addStretch(1);
    turning->addWidget(back_);
    turning->addWidget(next_);
    QBoxLayout* column = makeBox(QBoxLayout::TopToBottom, {}, 0, this);
    column->addWidget(scroller_, 1);
    column->addLayout(turning);

    connect(reset, &QPushButton::clicked, this, [this] {
        const QScopedValueRollback resetting(resetting_, true);
        emit resetWanted();
    });
    connect(back_, &QPushButton::clicked, this, &LessonPanel::goBack);
    connect(next_, &QPushButton::clicked, this, &LessonPanel::goOn);
    connect(reveal_, &QPushButton::clicked, this, [this] { reveal({}); });
}

void LessonPanel::open(Lesson lesson, std::size_t page) {
    lesson_ = std::move(lesson);
    page = std::min(page, lesson_.pages.size() - 1);
    if (!resetting_ || visits_.size() != lesson_.pages.size()) {
        visits_.assign(lesson_.pages.size(), {});
    }
    visits_[page] = {};
    turnTo(page);
}

void LessonPanel::advance() { lesson_.pages[page_].result && !visits_[page_].revealed ? reveal({}) : goOn(); }

void LessonPanel::goOn() {
    if (page_ + 1 == lesson_.pages.size()) {
        emit finished();
    } else if (mayLeaveScene_()) {
        leaveFor(page_ + 1);
    }
}

void LessonPanel::goBack() {
    if (page_ > 0 && mayLeaveScene_()) {
        leaveFor(page_ - 1);
    }
}

void LessonPanel::leaveFor(std::size_t page) {
    if (std::optional<Project> edited = editedProject_()) {
        visits_[page_].edited = std::move(edited);
    }
    turnTo(page);
}

void LessonPanel::turnTo(std::size_t page) {
    const LessonPage& at = lesson_.pages[page_ = page];
    Visit& visit = visits_[page];
    visit.revealed &= at.result.has_value();
    heading_->setText(qt(lesson_.title).toUpper());
    title_->setText(qt(at.title));
    setMarkdown(text_, at.opening.text);
    qDeleteAll(std::exchange(choices_, {}));
    for (std::size_t i = 0; i < at.choices.size(); ++i) {
        QPushButton* button = choices_.emplace_back(new ChoiceButton(qt(at.choices[i])));
        button->setToolTip(tr("Makes this your prediction, and shows what happens"));
        button->setObjectName(QString("lessonChoice%1").arg(i + 1));
        connect(button, &QPushButton::clicked, this, [this, i] { reveal(i); });
        choiceRows_->addWidget(button);
    }
    reveal_->setVisible(at.result && at.choices.empty());
    verdict_->hide();
    result_->hide();
    place_->setText(tr("%1 of %2").arg(page + 1).arg(lesson_.pages.size()));
    back_->setEnabled(page > 0);
    next_->setText(page + 1 == lesson_.pages.size() ? tr("Lessons…") : tr("Next"));
    setStyleProperty(next_, "role", at.result ? "" : "primary");
    scroller_->verticalScrollBar()->setValue(0);
    Scene scene = at.opening.scene;
    if (visit.revealed) {
        showResult();
        // The result's runs come beside the opening's.
        scene = at.result->scene;
        std::ranges::copy_if(
            at.opening.scene.runs, std::back_inserter(scene.runs), [&](const NamedProject& run) {
                return std::ranges::count(at.result->scene.runs, run.name, &NamedProject::name) == 0;
            });
    }
    scene.project = visit.edited.value_or(scene.project);
    emit sceneWanted(scene, false);
}

void LessonPanel::reveal(std::optional<std::size_t> choice) {
    if (visits_[page_].revealed || !mayLeaveScene_()) {
        return;
    }
    visits_[page_] = {.revealed = true, .choice = choice};
    next_->setFocus();
    showResult();
    emit sceneWanted(lesson_.pages[page_].result->scene, true);
}

void LessonPanel::showResult() {
    const LessonPage& at = lesson_.pages[page_];
    const std::optional<std::size_t> choice = visits_[page_].choice;
    for (std::size_t i = 0; i < at.choices.size(); ++i) {
        auto* button = static_cast<ChoiceButton*>(choices_[static_cast<qsizetype>(i)]);
        button->setAttribute(Qt::WA_TransparentForMouseEvents);
        button->setVisible(i == at.answer || i == choice);
        button->mark(i == at.answer ? "right" : "wrong", i == at.answer ? "✓" : "✗");
    }
    reveal_->hide();
    verdict_->setText(!choice ? tr("What happens") : (choice == at.answer ? tr("Right.") : tr("Not quite.")));
    verdict_->show();
    setMarkdown(result_, at.result->text);
    result_->show();
    setStyleProperty(next_, "role", "primary");
    // Once the new text has been laid out.
    QTimer::singleShot(30, this, [this] {
        scroller_->verticalScrollBar()->setValue(visits_[page_].revealed ? verdict_->y() - 8 : 0);
    });
}

} // namespace lrlab::ui
