#include "ui/landscape/animation.h"

#include "core/base/files.h"
#include "ui/base/qt_text.h"
#include "ui/landscape/gif_writer.h"
#include "ui/plotting/plot_image.h"
#include "ui/theme/theme.h"
#include "ui/widgets/file_dialogs.h"

#include <QProgressDialog>

namespace lrlab::ui {
namespace {

constexpr QSize frameSize(1280, 720);
constexpr Step mostFrames = 300;

QImage frameOf(Plot& picture, Plot& losses) {
    // Type is as large on a slide whether or not the window is presenting.
    const double scale = 1.6 / typeScale();
    const QSize size = frameSize / scale + QSize(1, 1);
    const int upper = size.height() * 70 / 100;
    QImage frame(frameSize, QImage::Format_RGB32);
    QCPPainter painter(&frame);
    painter.setMode(QCPPainter::pmNonCosmetic);
    painter.scale(scale, scale);
    picture.toPainter(&painter, size.width(), upper);
    painter.translate(0, upper);
    losses.toPainter(&painter, size.width(), size.height() - upper);
    return frame;
}

/// Empty when the user cancels.
std::string film(Plot& picture, Plot& losses, Playhead& playhead) {
    const Step last = playhead.lastStep();
    const Step moves = std::min({last, mostFrames, static_cast<Step>(20 * playhead.seconds())});
    const int delay = qRound(100 * playhead.seconds() / static_cast<double>(moves));
    const auto frameAt = [&](Step step) {
        playhead.holdAt(step);
        QImage frame = frameOf(picture, losses);
        // Back to its layout on the screen.
        losses.replot();
        return frame;
    };
    QProgressDialog progress(QObject::tr("Drawing the animation…"), QObject::tr("Cancel"), 0,
                             static_cast<int>(moves) + 1, picture.window());
    progress.setWindowModality(Qt::WindowModal);
    progress.setMinimumDuration(0);
    const AsFigure clean(picture);
    GifWriter gif({frameAt(0), frameAt(last / 5), frameAt(last)});
    for (Step i = 0; i <= moves && !progress.wasCanceled(); ++i) {
        // The start and the result stay for a moment.
        gif.add(frameAt(i * last / moves), std::max(delay, i == moves ? 200 : (i == 0 ? 60 : 0)));
        progress.setValue(static_cast<int>(i));
    }
    return progress.wasCanceled() ? std::string() : gif.finish();
}

} // namespace

void chooseAndSaveAnimation(Plot& picture, Plot& losses, Playhead& playhead) {
    playhead.setPlaying(false);
    const QString path = askWhereToSave(picture.window(), QObject::tr("Save Animation"), "race.gif",
                                        QObject::tr("Animated GIF images"));
    if (path.isEmpty()) {
        return;
    }
    const Step before = playhead.step();
    try {
        if (const std::string bytes = film(picture, losses, playhead); !bytes.empty()) {
            writeFile(path.toStdString(), bytes);
            emit picture.done(QObject::tr("Saved %1").arg(path));
        }
    } catch (const std::exception& error) {
        emit picture.problem(QObject::tr("The animation was not saved: %1.").arg(qt(causeOf(error))));
    }
    playhead.holdAt(before);
}

} // namespace lrlab::ui
