#include "ui/landscape/gif_writer.h"

#include <gif_lib.h>

#include <algorithm>
#include <array>
#include <stdexcept>
#include <utility>

namespace lrlab::ui {
namespace {

constexpr int unchanged = 255;

void require(int outcome) {
    if (outcome == GIF_ERROR) {
        throw std::runtime_error("the GIF could not be encoded");
    }
}

int distance(QRgb a, QRgb b) {
    const auto square = [](int value) { return value * value; };
    return square(qRed(a) - qRed(b)) + square(qGreen(a) - qGreen(b)) + square(qBlue(a) - qBlue(b));
}

const QRgb* pixelsOf(const QImage& image, int row) {
    return reinterpret_cast<const QRgb*>(image.constScanLine(row));
}

/// Each next colour is the one that is now drawn worst, in all. Flat fills so keep their exact colours, which
/// Qt's fixed palette would dither.
std::vector<QRgb> paletteOf(const QList<QImage>& samples) {
    std::unordered_map<QRgb, double> counts;
    for (const QImage& sample : samples) {
        for (int row = 0; row < sample.height(); ++row) {
            std::for_each_n(pixelsOf(sample, row), sample.width(), [&](QRgb color) { ++counts[color]; });
        }
    }
    std::vector<std::pair<double, QRgb>> errors;
    errors.reserve(counts.size());
    for (const auto& [color, count] : counts) {
        errors.emplace_back(1e6 * count, color);
    }
    std::vector<QRgb> palette;
    while (palette.size() < unchanged) {
        palette.push_back(std::ranges::max(errors).second);
        for (auto& [error, color] : errors) {
            error = std::min(error, counts[color] * distance(color, palette.back()));
        }
    }
    return palette;
}

QRect changedPart(const QImage& before, const QImage& after) {
    QRect part;
    for (int row = 0; row < after.height(); ++row) {
        for (int column = 0; column < after.width(); ++column) {
            if (pixelsOf(before, row)[column] != pixelsOf(after, row)[column]) {
                part |= QRect(column, row, 1, 1);
            }
        }
    }
    return part.isEmpty() ? QRect(0, 0, 1, 1) : part;
}

} // namespace

GifWriter::GifWriter(const QList<QImage>& samples) : palette_(paletteOf(samples)) {
    const auto append = [](GifFileType* file, const GifByteType* bytes, int count) {
        static_cast<std::string*>(file->UserData)->append(bytes, bytes + count);
        return count;
    };
    file_ = EGifOpen(&bytes_, append, nullptr);
    require(file_ ? GIF_OK : GIF_ERROR);
    std::array<GifColorType, 256> colors{};
    std::ranges::transform(palette_, colors.begin(), [](QRgb color) {
        return GifColorType{static_cast<GifByteType>(qRed(color)), static_cast<GifByteType>(qGreen(color)),
                            static_cast<GifByteType>(qBlue(color))};
    });
    const ColorMapObject map{256, 8, false, colors.data()};
    EGifSetGifVersion(file_, true);
    require(EGifPutScreenDesc(file_, samples.first().width(), samples.first().height(), 8, 0, &map));
    constexpr std::array<GifByteType, 3> forEver{1, 0, 0};
    require(EGifPutExtensionLeader(file_, APPLICATION_EXT_FUNC_CODE));
    require(EGifPutExtensionBlock(file_, 11, "NETSCAPE2.0"));
    require(EGifPutExtensionBlock(file_, forEver.size(), forEver.data()));
    require(EGifPutExtensionTrailer(file_));
}

GifWriter::~GifWriter() { EGifCloseFile(file_, nullptr); }

std::uint8_t GifWriter::indexOf(QRgb color) {
    const auto [entry, isNew] = indices_.try_emplace(color);
    if (isNew) {
        entry->second = static_cast<std::uint8_t>(
            std::ranges::min_element(palette_, {}, [color](QRgb known) { return distance(color, known); }) -
            palette_.begin());
    }
    return entry->second;
}

void GifWriter::add(const QImage& frame, int hundredthsOfSecond) {
    const QImage before = std::exchange(last_, frame);
    const QRect part = before.isNull() ? frame.rect() : changedPart(before, frame);
    const GraphicsControlBlock control{DISPOSE_DO_NOT, false, hundredthsOfSecond, unchanged};
    std::array<GifByteType, 4> block{};
    EGifGCBToExtension(&control, block.data());
    require(EGifPutExtension(file_, GRAPHICS_EXT_FUNC_CODE, block.size(), block.data()));
    require(EGifPutImageDesc(file_, part.x(), part.y(), part.width(), part.height(), false, nullptr));
    std::vector<GifPixelType> line(part.width());
    for (int row = part.top(); row <= part.bottom(); ++row) {
        for (int column = part.left(); column <= part.right(); ++column) {
            const QRgb color = pixelsOf(frame, row)[column];
            line[column - part.left()] =
                !before.isNull() && pixelsOf(before, row)[column] == color ? unchanged : indexOf(color);
        }
        require(EGifPutLine(file_, line.data(), part.width()));
    }
}

std::string GifWriter::finish() {
    require(EGifCloseFile(std::exchange(file_, nullptr), nullptr));
    return std::move(bytes_);
}

} // namespace lrlab::ui
