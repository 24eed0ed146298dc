#include "ui/landscape/contours.h"

#include "core/schema/field.h"
#include "ui/theme/theme.h"

#include <algorithm>

namespace lrlab::ui {
namespace {

constexpr int levelCount = 15;

/// Heights at every few pixels, and between those by interpolation.
struct Samples {
    int stride;
    int columns;
    Numbers heights;

    Samples(QSize pixels, int every, const Region& region, const Contours::Height& height)
        : stride(every), columns(pixels.width() / every + 2) {
        const PlaneView view{QRectF(QPointF(-0.5, -0.5), pixels), region};
        for (int row = 0; row < pixels.height() / stride + 2; ++row) {
            for (int column = 0; column < columns; ++column) {
                heights.push_back(height(view.placeAt(QPointF(column, row) * stride)));
            }
        }
    }

    /// The height, and how much it changes from one pixel to the next.
    std::pair<double, double> at(int x, int y) const {
        const double* upper = &heights[static_cast<std::size_t>(y / stride) * columns + x / stride];
        const double* lower = upper + columns;
        const double across = static_cast<double>(x % stride) / stride;
        const double down = static_cast<double>(y % stride) / stride;
        const double top = upper[0] + (upper[1] - upper[0]) * across;
        const double bottom = lower[0] + (lower[1] - lower[0]) * across;
        const double slope = (upper[1] - upper[0]) * (1 - down) + (lower[1] - lower[0]) * down;
        return {top + (bottom - top) * down,
                std::sqrt(slope * slope + (bottom - top) * (bottom - top)) / stride};
    }
};

/// The area below a level grows as the square of its number. That spaces a bowl's evenly, and suits losses of
/// any scale or sign.
Numbers levelsOf(const Numbers& heights) {
    Numbers some;
    for (std::size_t i = 0; i < heights.size(); i += 7) {
        if (std::isfinite(heights[i])) {
            some.push_back(heights[i]);
        }
    }
    std::ranges::sort(some);
    Numbers levels;
    for (int i = 1; i <= levelCount && !some.empty(); ++i) {
        const double level = some[static_cast<std::size_t>(std::pow(i / (levelCount + 0.7), 2) *
                                                           static_cast<double>(some.size()))];
        // Levels that hardly differ would make a plain look like a slope. That is judged from the lowest
        // point, which suits an offset, and from 0, which suits a pole.
        if (levels.empty() ||
            level - levels.back() > 0.07 * std::min(levels.back() - some.front(), std::abs(level))) {
            levels.push_back(level);
        }
    }
    return levels;
}

QImage contourImage(QSize pixels, double density, const Region& region, const Contours::Height& height) {
    const Samples samples(pixels, std::max(2, qRound(2 * density)), region, height);
    const Numbers levels = levelsOf(samples.heights);
    constexpr int inks = 8;
    std::array<std::array<QRgb, inks + 1>, levelCount + 1> shades{};
    for (int band = 0; band <= std::ssize(levels); ++band) {
        const QColor fill = blend(colors().surface, colors().muted,
                                  0.24 * band / static_cast<double>(std::max<std::size_t>(levels.size(), 1)));
        for (int ink = 0; ink <= inks; ++ink) {
            shades.at(band).at(ink) = blend(fill, colors().muted, 0.36 * ink / inks).rgb();
        }
    }
    const double halfWidth = 0.5 + 0.45 * density * typeScale();
    const QRgb hatch = colors().border.rgb();
    QImage image(pixels, QImage::Format_RGB32);
    for (int y = 0; y < pixels.height(); ++y) {
        auto* line = reinterpret_cast<QRgb*>(image.scanLine(y));
        for (int x = 0; x < pixels.width(); ++x) {
            const auto [here, slope] = samples.at(x, y);
            if (!std::isfinite(here) || levels.empty()) {
                line[x] = (x + y) % 8 == 0 ? hatch : shades[0][0];
                continue;
            }
            const auto above = std::ranges::upper_bound(levels, here);
            const double gap = std::min(above == levels.end() ? qInf() : *above - here,
                                        above == levels.begin() ? qInf() : here - above[-1]);
            const double cover = gap < halfWidth * slope ? std::min(1.0, halfWidth - gap / slope) : 0;
            line[x] = shades[above - levels.begin()][qRound(cover * inks)];
        }
    }
    return image;
}

} // namespace

void Contours::paint(QPainter& painter, const PlaneView& view, const Height& height) {
    const double density = painter.deviceTransform().m11();
    const QSize pixels = (view.box.size() * density).toSize().expandedTo({1, 1});
    const std::pair source(view.region, colors().surface);
    if (std::exchange(source_, source) != source || image_.size() != pixels) {
        image_ = contourImage(pixels, density, view.region, height);
    }
    painter.drawImage(view.box, image_);
}

} // namespace lrlab::ui
