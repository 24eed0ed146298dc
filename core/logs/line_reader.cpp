#include "core/logs/line_reader.h"

#include "core/base/text_decoder.h"

#include <algorithm>

namespace lrlab {
namespace {

char lineEndIn(std::string_view text) { return text.find('\n') == std::string_view::npos ? '\r' : '\n'; }

/// A crash leaves zeros where lines were to be.
std::string narrowText(std::string_view bytes) {
    std::string kept(bytes);
    std::erase(kept, '\0');
    return decodeText(kept);
}

} // namespace

void LineReader::readPiece(LogSink& sink) {
    if (tail_.offset() == 0) {
        wideEncoding_ = wideEncodingOf(firstBytesOf(tail_.path(), 4));
    }
    // Only a spreadsheet or a shell's redirection writes wide text, and it does so at once.
    const bool isWide = !wideEncoding_.empty();
    const std::string bytes = tail_.peek(isWide ? limits::projectBytes : FileTail::pieceBytes);
    const std::size_t whole = isWide ? bytes.size() : bytes.rfind(lineEndIn(bytes)) + 1;
    if (whole == 0 && tail_.hasMore()) {
        noteDamage(sink, cat("line ", line_), "it is longer than 2 MB, and is left out");
        tail_.consume(bytes, bytes.size());
        return;
    }
    concerning(tail_.path().filename(), [&] {
        const std::string text =
            isWide ? decodeText(bytes, wideEncoding_) : narrowText(std::string_view(bytes).substr(0, whole));
        if (!bytes.empty()) {
            sink.notePassing({});
        }
        takeLines(text, line_, sink);
        line_ += static_cast<std::size_t>(std::ranges::count(text, lineEndIn(text)));
        tail_.consume(bytes, whole);
        if (whole < bytes.size() && !tail_.hasMore() && bytes.back() != '\0') {
            tryLastLine(narrowText(std::string_view(bytes).substr(whole)), sink);
        }
    });
}

void forEachLine(std::string_view text, const std::function<void(std::string_view, std::size_t)>& take) {
    const char end = lineEndIn(text);
    for (std::size_t place = 0; !text.empty(); ++place) {
        const std::size_t length = std::min(text.find(end), text.size());
        // Tabs at its ends may stand between empty cells.
        if (const std::string_view line = text.substr(0, length); !trim(line).empty()) {
            take(line.substr(0, line.find_last_not_of('\r') + 1), place);
        }
        text.remove_prefix(std::min(length + 1, text.size()));
    }
}

std::string firstLinesOf(const std::filesystem::path& file) try {
    constexpr std::size_t most = 65'536;
    const std::string bytes = firstBytesOf(file, most);
    if (!wideEncodingOf(bytes).empty()) {
        return decodeText(bytes);
    }
    const std::string_view start = std::string_view(bytes).substr(0, bytes.find('\0'));
    return decodeText(bytes.size() < most ? start : start.substr(0, start.rfind(lineEndIn(start)) + 1));
} catch (const EncodingError&) {
    return {};
}

} // namespace lrlab
