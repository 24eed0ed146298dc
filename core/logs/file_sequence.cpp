#include "core/logs/file_sequence.h"

#include <algorithm>

namespace lrlab {

void FileSequence::addNewFiles() {
    const std::vector<std::filesystem::path> files = list_();
    const auto isKnown = [this](const std::filesystem::path& file) { return known_.contains(file); };
    // All that was read has made way for another run, or an older file has come late, as in a copy.
    if (!known_.empty() && !files.empty() && !isKnown(files.front())) {
        throw FileReplaced();
    }
    for (const std::filesystem::path& file : files) {
        if (known_.insert(file).second) {
            readers_.push_back(open_(file));
        }
    }
}

double FileSequence::share() const {
    double done = 0;
    double all = 1;
    for (const auto& reader : readers_) {
        const FileTail& tail = reader->tail();
        done += static_cast<double>(std::min(tail.offset(), tail.stamp().size));
        all += static_cast<double>(tail.stamp().size);
    }
    return done / all;
}

double FileSequence::read(LogSink& sink) {
    if (next_ == 0) {
        addNewFiles();
    }
    for (std::uint64_t bytes = 0; next_ < readers_.size(); ++next_) {
        if (bytes > FileTail::pieceBytes) {
            return share();
        }
        FileReader& reader = *readers_[next_];
        const std::uint64_t before = reader.tail().offset();
        reader.readPiece(sink);
        sink.noteWriting(reader.tail().stamp().writtenAt);
        bytes += reader.tail().offset() - before;
        if (reader.tail().hasMore() && reader.tail().offset() > before) {
            return share();
        }
    }
    next_ = 0;
    return 1;
}

} // namespace lrlab
