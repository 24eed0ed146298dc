#include "core/data/image_file.h"

#include "core/base/input_error.h"
#include "core/data/data_file.h"
#include "core/data/own_data.h"

#include <array>
#include <cerrno>

namespace lrlab {
namespace {

constexpr std::int64_t mostPixels = 120'000'000;

/// Turns and mirrors by the order of reading alone.
PictureView uprightView(const DecodedImage& image, int orientation) {
    const std::int64_t channels = image.shape[0];
    PictureView view{image.pixels.data(), image.shape, {1, image.shape[2] * channels, channels}};
    const auto mirror = [&](int side) {
        view.origin += (view.shape[side] - 1) * view.steps[side];
        view.steps[side] = -view.steps[side];
    };
    if (orientation > 4) {
        std::swap(view.shape[1], view.shape[2]);
        std::swap(view.steps[1], view.steps[2]);
    }
    const int mirrors = (orientation - 1) % 4;
    if (mirrors == 1 || mirrors == 2) {
        mirror(2);
    }
    if (mirrors >= 2) {
        mirror(1);
    }
    return view;
}

} // namespace

ImageFile::ImageFile(std::filesystem::path path) : path_(std::move(path)), file_(nullptr, std::fclose) {
    std::array<char, 2> mark{};
    DataFile opened(path_);
    opened.read(mark);
    const std::string_view start(mark.data(), mark.size());
    if (start != "\x89P" && start != "\xFF\xD8") {
        refuseFile(path_, "is neither a PNG nor a JPEG image");
    }
    file_.reset(std::fopen(path_.c_str(), "rbe"));
    if (!file_) {
        refuseFile(path_, "cannot be read: " + std::generic_category().message(errno));
    }
    decoder_ = start == "\x89P" ? pngDecoder(file_.get()) : jpegDecoder(file_.get());
    try {
        header_ = decoder_->readHeader();
    } catch (const InputError& error) {
        refuseFile(path_, error.problem());
    }
    const std::string size = shapeWords({header_.width, header_.height}) + " pixels";
    if (header_.height * header_.width > mostPixels) {
        refuseFile(path_, cat("has ", size, ", over the limit of ", grouped(mostPixels), " in all"));
    }
    if (header_.leastFileBytes > static_cast<double>(opened.size())) {
        refuseFile(path_, "is cut short: its header promises " + size);
    }
}

void ImageFile::read(const Shape& shape, std::uint8_t* into, const Watch& watch) {
    // Four channels, with two bytes more for each where a progressive JPEG keeps its coefficients.
    constexpr double mostBytesPerPixel = 12;
    DecodedImage image;
    try {
        requireRoom(static_cast<double>(header_.height * header_.width) * mostBytesPerPixel);
        // Several pixels to each new one keep the mean close to that of the full image.
        image = decoder_->decode(4 * std::max(shape[1], shape[2]), watch);
    } catch (const InputError& error) {
        refuseFile(path_, error.field().empty() ? error.problem() : "cannot be read: " + error.problem());
    }
    fitPicture(uprightView(image, header_.orientation), shape, into);
}

} // namespace lrlab
