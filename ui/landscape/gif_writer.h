#pragma once

#include <QImage>

#include <unordered_map>

struct GifFileType;

namespace lrlab::ui {

/// An animated GIF that loops, in memory. A frame stores only what differs from the one before.
class GifWriter {
public:
    /// The frames will be of the samples' size, and get the 255 colours that suit those best.
    explicit GifWriter(const QList<QImage>& samples);
    ~GifWriter();
    GifWriter(const GifWriter&) = delete;
    GifWriter& operator=(const GifWriter&) = delete;

    void add(const QImage& frame, int hundredthsOfSecond);
    /// Ends the file and returns it.
    std::string finish();

private:
    std::uint8_t indexOf(QRgb color);

    std::string bytes_;
    GifFileType* file_ = nullptr;
    std::vector<QRgb> palette_;
    std::unordered_map<QRgb, std::uint8_t> indices_;
    QImage last_;
};

} // namespace lrlab::ui
