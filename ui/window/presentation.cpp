#include "ui/window/presentation.h"

#include "ui/theme/theme.h"
#include "ui/widgets/basics.h"
#include "ui/widgets/commands.h"

#include <QApplication>
#include <QMainWindow>
#include <QMenuBar>
#include <QScreen>
#include <QStatusBar>
#include <QTimer>

namespace lrlab::ui {
namespace {

/// The window is laid out as if the screen were no larger than this.
constexpr QSizeF presentedSize(1180, 660);
/// Less would not be noticed from the back of a room.
constexpr double leastScale = 1.25;

/// A new size climbs one layout at each turn of the event loop.
void settleLayouts() {
    constexpr int deepestNesting = 16;
    for (int level = 0; level < deepestNesting; ++level) {
        QApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);
    }
}

QList<Presentation*>& everyWindowsPresentation() {
    static QList<Presentation*> all;
    return all;
}

} // namespace

Presentation::Presentation(QMainWindow& window)
    : QAction(tr("&Presentation Mode"), &window), window_(window) {
    setObjectName("present");
    setShortcut(Qt::Key_F5);
    setCheckable(true);
    window.menuBar()->setCornerWidget(
        makeLabel("muted", tr("Space plays · Page Down goes on · Esc leaves   ")));
    window.menuBar()->cornerWidget()->hide();
    connect(this, &QAction::triggered, commitTyping);
    connect(this, &QAction::toggled, this, &Presentation::setPresenting);
    everyWindowsPresentation() << this;
}

Presentation::~Presentation() { everyWindowsPresentation().removeOne(this); }

bool Presentation::isCramped() const {
    return window_.screen()->size().width() < leastScale * presentedSize.width();
}

void Presentation::setPresenting(bool presenting) {
    const QSizeF room = window_.screen()->size();
    const double fitting =
        std::min(room.width() / presentedSize.width(), room.height() / presentedSize.height());
    window_.statusBar()->setHidden(presenting);
    emit changing(presenting);
    // The type is that of every window, so the others grow with it too.
    for (Presentation* each : everyWindowsPresentation()) {
        if (presenting && each->windowedGeometry_.isEmpty()) {
            each->windowedGeometry_ = each->window_.saveGeometry();
        } else if (!presenting) {
            // Once the columns have shrunk, which would hold the window large until then.
            QTimer::singleShot(100, each, [each] {
                if (typeScale() == 1) {
                    settleLayouts();
                    each->window_.restoreGeometry(std::exchange(each->windowedGeometry_, {}));
                }
            });
        }
    }
    setTypeScale(presenting ? std::max(fitting, leastScale) : 1);
    if (presenting) {
        window_.showFullScreen();
    } else if (window_.isVisible()) {
        window_.showNormal();
    }
    window_.menuBar()->cornerWidget()->setVisible(presenting);
}

} // namespace lrlab::ui
