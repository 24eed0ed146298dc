#pragma once

#include "core/data/picture.h"

#include <cstdio>
#include <memory>

namespace lrlab {

/// What an image file's header says.
struct ImageHeader {
    bool isJpeg = false;
    /// As stored.
    std::int64_t height = 0;
    std::int64_t width = 0;
    /// EXIF's, from 1 to 8.
    int orientation = 1;
    bool isColour = false;
    bool hasAlpha = false;
    bool has16Bits = false;
    /// No smaller file could hold so many pixels.
    double leastFileBytes = 0;

    /// The height and width when it stands upright.
    Shape upright() const { return orientation > 4 ? Shape{width, height} : Shape{height, width}; }
};

/// Lines of pixels as stored, each pixel's channels together.
struct DecodedImage {
    /// Channels (1 or 3), height and width.
    Shape shape;
    std::vector<std::uint8_t> pixels;
};

/// Reads one file, its header first. A fault is an InputError, which leaves naming the file to the caller.
class ImageDecoder {
public:
    ImageDecoder() = default;
    ImageDecoder(const ImageDecoder&) = delete;
    ImageDecoder& operator=(const ImageDecoder&) = delete;
    virtual ~ImageDecoder() = default;

    virtual ImageHeader readHeader() = 0;
    /// It may shrink the image, while both sides stay at least `leastSide`.
    virtual DecodedImage decode(std::int64_t leastSide, const Watch& watch) = 0;
};

std::unique_ptr<ImageDecoder> pngDecoder(std::FILE* file);
std::unique_ptr<ImageDecoder> jpegDecoder(std::FILE* file);

/// A PNG or JPEG file, whatever its name says. Every fault is an InputError that names it.
class ImageFile {
public:
    explicit ImageFile(std::filesystem::path path);

    const ImageHeader& header() const { return header_; }
    /// Upright, on white where it is transparent, and fitted to `shape` by `fitPicture`.
    void read(const Shape& shape, std::uint8_t* into, const Watch& watch);

private:
    std::filesystem::path path_;
    std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
    std::unique_ptr<ImageDecoder> decoder_;
    ImageHeader header_;
};

} // namespace lrlab
