#pragma once

#include <QAction>

class QMainWindow;

namespace lrlab::ui {

/// Presentation mode: while it is checked, its window fills the screen and all windows' type is larger.
class Presentation : public QAction {
    Q_OBJECT
public:
    explicit Presentation(QMainWindow& window);
    ~Presentation() override;

    /// Whether the screen is too narrow for both side columns in the larger type.
    bool isCramped() const;

signals:
    /// Before the window is resized, so that what it hides does not hold it larger than the screen.
    void changing(bool presenting);

private:
    void setPresenting(bool presenting);

    QMainWindow& window_;
    QByteArray windowedGeometry_;
};

} // namespace lrlab::ui
