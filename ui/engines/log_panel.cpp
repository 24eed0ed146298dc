#include "ui/engines/log_panel.h"

#include "ui/widgets/basics.h"

#include <QPlainTextEdit>
#include <QRegularExpression>
#include <QScrollBar>
#include <QTextBlock>

namespace lrlab::ui {
namespace {

constexpr int mostLines = 5000;
constexpr int longestLine = 4000;
constexpr qsizetype mostPending = 200'000;

} // namespace

LogPanel::LogPanel(QWidget* parent) : QFrame(parent), view_(new QPlainTextEdit) {
    setObjectName("logPanel");
    setProperty("role", "card");
    view_->setObjectName("log");
    view_->setAccessibleName(tr("Log"));
    view_->setPlaceholderText(tr("What your script and the engines print appears here."));
    view_->setReadOnly(true);
    view_->setUndoRedoEnabled(false);
    view_->setMaximumBlockCount(mostLines);
    view_->setLineWrapMode(QPlainTextEdit::NoWrap);
    view_->setFont(codeFont());
    view_->setMinimumHeight(2 * view_->fontMetrics().lineSpacing());
    QPushButton* clear = makeButton("clearLog", "smallLink", tr("Clear"), tr("Empties the log"));
    QPushButton* hide = makeButton("hideLog", "smallLink", tr("Hide"), tr("View ▸ Log brings it back"));
    connect(clear, &QPushButton::clicked, view_, &QPlainTextEdit::clear);
    connect(hide, &QPushButton::clicked, this, &LogPanel::closeWanted);
    QBoxLayout* row = makeBox(QBoxLayout::LeftToRight, {5, 0, 0, 0}, 2);
    row->addWidget(makeHeading(tr("LOG")), 1);
    row->addWidget(clear);
    row->addWidget(hide);
    QBoxLayout* column = makeBox(QBoxLayout::TopToBottom, {4, 4, 4, 2}, 0, this);
    column->addLayout(row);
    column->addWidget(view_, 1);
    // Only the user's own scrolling lets go of the end; the range also changes with the panel's size.
    const QScrollBar* bar = view_->verticalScrollBar();
    connect(bar, &QScrollBar::actionTriggered, this,
            [this, bar] { following_ = bar->sliderPosition() >= bar->maximum(); });
    connect(bar, &QScrollBar::rangeChanged, this, &LogPanel::follow);
    connect(clear, &QPushButton::clicked, this, [this] { following_ = true; });
    due_.setSingleShot(true);
    due_.setInterval(80);
    connect(&due_, &QTimer::timeout, this, &LogPanel::flush);
}

QSize LogPanel::sizeHint() const {
    return {QFrame::sizeHint().width(), 8 * view_->fontMetrics().lineSpacing()};
}

void LogPanel::append(const QString& text) {
    pending_ += text;
    pending_.remove(0, std::max<qsizetype>(0, pending_.size() - mostPending));
    if (!due_.isActive()) {
        due_.start();
    }
}

void LogPanel::flush() {
    static const QRegularExpression colours("\x1b\\[[0-9;?]*[A-Za-z]");
    static const QRegularExpression pieces("[\r\n]|[^\r\n]+");
    QTextCursor end(view_->document());
    end.movePosition(QTextCursor::End);
    end.beginEditBlock();
    for (const QRegularExpressionMatch& match :
         pieces.globalMatch(std::exchange(pending_, {}).remove(colours))) {
        const QString piece = match.captured();
        if (std::exchange(lineStartsAgain_, piece == "\r") && piece != "\r" && piece != "\n") {
            end.movePosition(QTextCursor::StartOfBlock, QTextCursor::KeepAnchor);
            end.removeSelectedText();
        }
        if (piece != "\r") {
            end.insertText(piece.left(std::max(piece == "\n" ? 1 : 0, longestLine - end.positionInBlock())));
        }
    }
    end.endEditBlock();
    follow();
}

void LogPanel::follow() {
    if (following_) {
        view_->verticalScrollBar()->setValue(view_->verticalScrollBar()->maximum());
    }
}

} // namespace lrlab::ui
