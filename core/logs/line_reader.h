#pragma once

#include "core/logs/file_sequence.h"

namespace lrlab {

/// A file of text, of which only whole lines count as read.
class LineReader : public FileReader {
public:
    using FileReader::FileReader;

    void readPiece(LogSink& sink) final;

protected:
    /// `text` is UTF-8, and starts at that line of the file.
    virtual void takeLines(std::string_view text, std::size_t firstLine, LogSink& sink) = 0;
    /// For a last line with no end, which may be half written. It is handed over again once it has grown.
    virtual void tryLastLine(std::string_view /*text*/, LogSink& /*sink*/) {}

private:
    std::string wideEncoding_;
    std::size_t line_ = 1;
};

/// Each line that is not blank, with its place from 0.
void forEachLine(std::string_view text, const std::function<void(std::string_view, std::size_t)>& take);

/// The file's first lines as UTF-8; empty when it is not text.
std::string firstLinesOf(const std::filesystem::path& file);

} // namespace lrlab
