#include "ui/transfer/text_boxes.h"

#include "ui/base/qt_text.h"
#include "ui/widgets/basics.h"

namespace lrlab::ui {
namespace {

QPlainTextEdit* makeReadOnlyBox(const char* name, const QString& title) {
    auto* box = new QPlainTextEdit;
    box->setObjectName(name);
    box->setAccessibleName(title);
    box->setReadOnly(true);
    box->setTabChangesFocus(true);
    return box;
}

} // namespace

QPlainTextEdit* makeTextBox(const char* name, const QString& title) {
    QPlainTextEdit* box = makeReadOnlyBox(name, title);
    box->setLineWrapMode(QPlainTextEdit::NoWrap);
    box->setFont(codeFont());
    return box;
}

QPlainTextEdit* makeNoticeBox(const char* name) {
    QPlainTextEdit* box = makeReadOnlyBox(name, QObject::tr("Notices"));
    box->setProperty("role", "notice");
    return box;
}

void showNotices(QPlainTextEdit& box, const Strings& notices) {
    box.setPlainText("• " + qt(join(notices, "\n• ")));
    box.setFixedHeight(std::min(6, 2 * static_cast<int>(notices.size())) * box.fontMetrics().lineSpacing() +
                       14);
    box.setVisible(!notices.empty());
}

} // namespace lrlab::ui
