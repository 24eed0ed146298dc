#pragma once

#include <QFrame>
#include <QTimer>

class QPlainTextEdit;

namespace lrlab::ui {

/// What the engines print: the user's own `print` calls, tracebacks, and what ssh and srun have to say.
class LogPanel : public QFrame {
    Q_OBJECT
public:
    explicit LogPanel(QWidget* parent = nullptr);

    /// As a terminal would show it: a carriage return starts the line again.
    void append(const QString& text);
    QSize sizeHint() const override;

signals:
    void closeWanted();

private:
    void flush();
    void follow();

    QPlainTextEdit* view_;
    /// A script may print at every step, so text is added a few times a second.
    QString pending_;
    QTimer due_;
    bool following_ = true;
    bool lineStartsAgain_ = false;
};

} // namespace lrlab::ui
