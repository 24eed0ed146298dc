#include "ui/plotting/plot_image.h"

#include "core/base/files.h"
#include "core/base/input_error.h"
#include "ui/base/qt_text.h"
#include "ui/widgets/file_dialogs.h"

#include <QBuffer>
#include <QClipboard>
#include <QFileDialog>
#include <QPdfWriter>
#include <QSvgGenerator>

namespace lrlab::ui {
namespace {

/// Sharp on a slide or a dense screen.
constexpr double pixelsPerPoint = 2;

QImage imageOf(Plot& plot) {
    const AsFigure clean(plot);
    return plot.toPixmap(plot.width(), plot.height(), pixelsPerPoint).toImage();
}

void drawVectors(Plot& plot, QPaintDevice& device) {
    const AsFigure clean(plot);
    QCPPainter painter(&device);
    painter.setMode(QCPPainter::pmVectorized);
    painter.setMode(QCPPainter::pmNonCosmetic);
    plot.toPainter(&painter, plot.width(), plot.height());
}

void writeSvg(Plot& plot, QIODevice& out) {
    QSvgGenerator svg;
    svg.setOutputDevice(&out);
    svg.setSize(plot.size());
    svg.setViewBox(plot.rect());
    svg.setResolution(plot.logicalDpiX());
    svg.setTitle(plot.accessibleName());
    svg.setDescription({});
    drawVectors(plot, svg);
}

void writePdf(Plot& plot, QIODevice& out) {
    QPdfWriter pdf(&out);
    pdf.setTitle(plot.accessibleName());
    pdf.setCreator("lrlab");
    // At the screen's resolution, text keeps its size beside the lines.
    pdf.setResolution(plot.logicalDpiX());
    pdf.setPageSize(
        QPageSize(QSizeF(plot.size()) / plot.logicalDpiX(), QPageSize::Inch, {}, QPageSize::ExactMatch));
    pdf.setPageMargins({});
    drawVectors(plot, pdf);
}

} // namespace

void copyImage(Plot& plot) {
    QApplication::clipboard()->setImage(imageOf(plot));
    emit plot.done(QObject::tr("Copied the plot as an image"));
}

void requireImageName(const QString& path) {
    if (!QStringList{"png", "svg", "pdf"}.contains(QFileInfo(path).suffix().toLower())) {
        throw InputError("", "expected a name that ends in .png, .svg or .pdf, got " +
                                 quote(QFileInfo(path).fileName().toStdString()));
    }
}

void saveImage(Plot& plot, const QString& path) {
    requireImageName(path);
    const QString ending = QFileInfo(path).suffix().toLower();
    QBuffer bytes;
    bytes.open(QIODevice::WriteOnly);
    if (ending == "png") {
        imageOf(plot).save(&bytes, "PNG");
    } else if (ending == "svg") {
        writeSvg(plot, bytes);
    } else {
        writePdf(plot, bytes);
    }
    writeFile(path.toStdString(), bytes.data().toStdString());
}

void chooseAndSaveImage(Plot& plot) {
    QFileDialog dialog(plot.window(), QObject::tr("Save Plot"), "plot",
                       QObject::tr("PNG image (*.png);;SVG drawing (*.svg);;PDF document (*.pdf)"));
    dialog.setDefaultSuffix("png");
    QObject::connect(&dialog, &QFileDialog::filterSelected, &dialog, [&dialog](const QString& filter) {
        dialog.setDefaultSuffix(filter.section('.', -1).chopped(1));
    });
    const QString path = OutputGuard::ask(dialog);
    if (path.isEmpty()) {
        return;
    }
    try {
        saveImage(plot, path);
        emit plot.done(QObject::tr("Saved %1").arg(path));
    } catch (const std::exception& error) {
        emit plot.problem(QObject::tr("The plot was not saved: %1.").arg(qt(causeOf(error))));
    }
}

} // namespace lrlab::ui
