#include "core/data/picture.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace lrlab {
namespace {

/// The old pixels under a new one, along one side, and the share that each has in it.
struct Cover {
    std::int64_t first = 0;
    std::vector<double> shares;
};

std::vector<Cover> coversOf(std::int64_t oldSide, std::int64_t newSide, double scale) {
    const double margin = (static_cast<double>(oldSide) - static_cast<double>(newSide) * scale) / 2;
    std::vector<Cover> covers(newSide);
    for (std::int64_t pixel = 0; pixel < newSide; ++pixel) {
        const double from = margin + static_cast<double>(pixel) * scale;
        const double to = from + scale;
        Cover& cover = covers[pixel];
        cover.first = static_cast<std::int64_t>(from);
        for (std::int64_t old = cover.first; old < oldSide && static_cast<double>(old) < to; ++old) {
            const auto edge = static_cast<double>(old);
            cover.shares.push_back((std::min(edge + 1, to) - std::max(edge, from)) / scale);
        }
    }
    return covers;
}

double meanOf(const std::uint8_t* channel, const Shape& steps, const Cover& lines, const Cover& columns) {
    double sum = 0;
    for (std::int64_t y = 0; y < std::ssize(lines.shares); ++y) {
        const std::uint8_t* line = channel + (lines.first + y) * steps[1] + columns.first * steps[2];
        double ofLine = 0;
        for (std::int64_t x = 0; x < std::ssize(columns.shares); ++x) {
            ofLine += columns.shares[x] * line[x * steps[2]];
        }
        sum += lines.shares[y] * ofLine;
    }
    return sum;
}

} // namespace

void fitPicture(const PictureView& picture, const Shape& shape, std::uint8_t* into) {
    const auto ratio = [&](int side) {
        return static_cast<double>(picture.shape[side]) / static_cast<double>(shape[side]);
    };
    const double scale = std::min(ratio(1), ratio(2));
    const std::vector<Cover> lines = coversOf(picture.shape[1], shape[1], scale);
    const std::vector<Cover> columns = coversOf(picture.shape[2], shape[2], scale);
    const std::int64_t area = shape[1] * shape[2];
    for (const Cover& line : lines) {
        for (const Cover& column : columns) {
            std::array<double, 3> colour{};
            for (std::int64_t c = 0; c < 3; ++c) {
                colour[c] = c < picture.shape[0]
                                ? meanOf(picture.origin + c * picture.steps[0], picture.steps, line, column)
                                : colour[0];
            }
            if (shape[0] < picture.shape[0]) {
                // The luma of ITU-R BT.601.
                colour[0] = 0.299 * colour[0] + 0.587 * colour[1] + 0.114 * colour[2];
            }
            for (std::int64_t c = 0; c < shape[0]; ++c) {
                into[c * area] = static_cast<std::uint8_t>(std::lround(colour[c]));
            }
            ++into;
        }
    }
}

} // namespace lrlab
