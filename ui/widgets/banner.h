#pragma once

#include <QFrame>

#include <functional>

class QLabel;
class QPushButton;

namespace lrlab::ui {

/// A message that lies over the foot of a window, so that it moves nothing. It interrupts nothing, and stays
/// until it is dismissed or outdated.
class Banner : public QFrame {
public:
    explicit Banner(QWidget& window);

    void showError(const QString& text) { present("error", text); }
    void showNotice(const QString& text) { present("notice", text); }
    /// A notice with a button that takes the offer.
    void showOffer(const QString& text, const QString& button, std::function<void()> take);
    /// Gives the message that is shown such a button.
    void addOffer(const QString& button, std::function<void()> take);
    /// Hides an error, which the user's next try has outdated. A notice stays.
    void clearError();
    /// Hides a message that asks for nothing.
    void clearRemark();
    /// Empty while it is hidden.
    QString text() const;

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void place();
    void present(const char* role, const QString& text);

    QLabel* label_;
    QPushButton* accept_;
    std::function<void()> take_;
};

} // namespace lrlab::ui
