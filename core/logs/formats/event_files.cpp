// TensorBoard's event files. A record is a length, its checksum, an Event message and that one's checksum.
#include "core/logs/file_sequence.h"
#include "core/logs/series_names.h"
#include "core/tables/spelling.h"

#include <isa-l/crc.h>
#include <protozero/pbf_reader.hpp>

#include <algorithm>
#include <bit>
#include <ranges>

namespace lrlab {
namespace event_files {

namespace fs = std::filesystem;
using protozero::pbf_reader;
using protozero::tag_and_type;
using enum protozero::pbf_wire_type;

constexpr std::size_t headerBytes = 12;
constexpr std::size_t checksumBytes = 4;

/// Of bytes that are followed by their masked CRC-32C.
bool isSound(std::string_view bytes) {
    const std::size_t size = bytes.size() - checksumBytes;
    // The library only reads them.
    auto* start = reinterpret_cast<unsigned char*>(const_cast<char*>(bytes.data()));
    const std::uint32_t sum = ~crc32_iscsi(start, static_cast<int>(size), ~0U);
    return std::rotr(sum, 15) + 0xa282ead8U == numberAt<std::uint32_t>(bytes.substr(size));
}

std::string_view viewOf(pbf_reader& message) {
    const protozero::data_view view = message.get_view();
    return {view.data(), view.size()};
}

/// TensorFlow's numbers for the types.
enum class Type : std::uint8_t { Float = 1, Double = 2, Int32 = 3, Int64 = 9 };

std::optional<double> packedNumber(int type, std::string_view bytes) {
    const auto as = [&]<class Number>(Type wanted, Number) {
        return type == static_cast<int>(wanted) && bytes.size() == sizeof(Number)
                   ? std::optional(static_cast<double>(numberAt<Number>(bytes)))
                   : std::nullopt;
    };
    for (const std::optional<double> number :
         {as(Type::Float, 0.0F), as(Type::Double, 0.0), as(Type::Int32, std::int32_t()),
          as(Type::Int64, std::int64_t())}) {
        if (number) {
            return number;
        }
    }
    return std::nullopt;
}

/// Of a TensorProto; empty unless it holds just one number.
std::optional<double> numberOf(pbf_reader tensor) {
    int type = 0;
    std::string_view bytes;
    while (tensor.next()) {
        switch (tensor.tag_and_type()) {
        case tag_and_type(1, varint): type = tensor.get_enum(); break;
        // Its content, or its packed floats or doubles.
        case tag_and_type(4, length_delimited):
        case tag_and_type(5, length_delimited):
        case tag_and_type(6, length_delimited): bytes = viewOf(tensor); break;
        default: tensor.skip();
        }
    }
    return packedNumber(type, bytes);
}

class Reader;

/// The number after `tfevents` in its name, which is when it was begun.
double startOf(const fs::path& file) {
    const Strings parts = split(file.filename().string(), ".");
    const auto mark = std::ranges::find(parts, "tfevents");
    return parts.end() - mark > 1 ? parseNumber(mark[1]).value_or(0) : 0;
}

/// Processes that train together may each write a file. The first to give a step has the say, where a later
/// file would otherwise look like a restart.
class Ranks {
public:
    bool isRepeat(const LogPoint& point, const Reader* writer, double start) {
        constexpr double mostApart = 120;
        constexpr double ofAnyDate = 1e9;
        latest_.resize(std::max<std::size_t>(latest_.size(), point.series + 1));
        Latest& latest = latest_[point.series];
        if (latest.writer && latest.writer != writer && point.step <= latest.step &&
            std::abs(start - latest.start) < mostApart) {
            if (point.time > ofAnyDate && point.time < latest.time) {
                together_.insert({writer, latest.writer});
            }
            if (together_.contains(writer) && together_.contains(latest.writer)) {
                return true;
            }
        }
        latest = {writer, start, point.step, point.time};
        return false;
    }

private:
    struct Latest {
        const Reader* writer = nullptr;
        double start = 0;
        Step step = 0;
        double time = 0;
    };

    /// By series.
    std::vector<Latest> latest_;
    std::set<const Reader*> together_;
};

class Reader : public FileReader {
public:
    /// Its tags get `prefix` before them and `suffix` after.
    Reader(const fs::path& path, std::string prefix, std::string suffix, std::shared_ptr<Ranks> ranks)
        : FileReader(path), prefix_(std::move(prefix)), suffix_(std::move(suffix)), start_(startOf(path)),
          ranks_(std::move(ranks)) {}

    void readPiece(LogSink& sink) override {
        const std::string bytes = isLost_ ? "" : tail_.peek();
        std::string_view rest = bytes;
        std::uint64_t passedOver = 0;
        const auto place = [&] { return cat("byte ", grouped(tail_.offset() + bytes.size() - rest.size())); };
        while (rest.size() >= headerBytes) {
            const auto length = numberAt<std::uint64_t>(rest);
            if (!isSound(rest.substr(0, headerBytes)) || length > std::uint64_t{1} << 40U) {
                if (!isUnwritten(rest, headerBytes)) {
                    noteDamage(sink, place(),
                               "a record's length is damaged, so the rest of that file is left out");
                    isLost_ = true;
                }
                break;
            }
            const std::uint64_t size = headerBytes + length + checksumBytes;
            if (size > rest.size()) {
                // One so large is a graph or an image.
                passedOver = size > FileTail::pieceBytes ? size : 0;
                break;
            }
            const std::string_view body = rest.substr(headerBytes, length + checksumBytes);
            if (!isSound(body) || !takeEvent(pbf_reader(body.data(), body.size() - checksumBytes), sink)) {
                if (isUnwritten(rest, size)) {
                    break;
                }
                noteDamage(sink, place(), "a record is damaged, so it is left out");
            }
            rest.remove_prefix(size);
        }
        tail_.consume(bytes, bytes.size() - rest.size());
        if (passedOver > 0) {
            tail_.skip(passedOver);
        }
    }

private:
    bool takeEvent(pbf_reader event, LogSink& sink) try {
        LogPoint point;
        pbf_reader summary;
        while (event.next()) {
            switch (event.tag_and_type()) {
            case tag_and_type(1, fixed64): point.time = event.get_double(); break;
            case tag_and_type(2, varint): point.step = event.get_int64(); break;
            case tag_and_type(5, length_delimited): summary = event.get_message(); break;
            default: event.skip();
            }
        }
        while (summary.next(1, length_delimited)) {
            takeValue(summary.get_message(), point, sink);
        }
        return true;
    } catch (const protozero::exception&) {
        return false;
    }

    void takeValue(pbf_reader value, LogPoint point, LogSink& sink) {
        std::string_view tag;
        std::optional<double> number;
        while (value.next()) {
            switch (value.tag_and_type()) {
            case tag_and_type(1, length_delimited): tag = viewOf(value); break;
            case tag_and_type(2, fixed32): number = value.get_float(); break;
            case tag_and_type(8, length_delimited): number = numberOf(value.get_message()); break;
            default: value.skip();
            }
        }
        if (number) {
            point.series = prefix_.empty() && suffix_.empty() ? sink.seriesNamed(tag)
                                                              : sink.seriesNamed(cat(prefix_, tag, suffix_));
            point.value = *number;
            if (!ranks_->isRepeat(point, this, start_)) {
                sink.add(point);
            }
        }
    }

    std::string prefix_;
    std::string suffix_;
    double start_;
    std::shared_ptr<Ranks> ranks_;
    /// Nothing says where the next record starts.
    bool isLost_ = false;
};

bool isEventFile(const std::string& name) {
    return name.find("tfevents") != std::string::npos && !name.ends_with(".profile-empty");
}

/// Keras and others write a run's training and validation to folders of their own, and `add_scalars` each
/// line of a chart, beside the run's own file.
bool isPartOfRun(const std::string& folder, bool runHasOwnFile) {
    const Strings words = wordsOfName(folder);
    const bool endsSo = !words.empty() && (words.back() == "train" || words.back() == "training" ||
                                           namesValidation(words.back()));
    return endsSo && (words.size() == 1 || runHasOwnFile);
}

/// By the time in their names, where `events.out.tfevents.9` comes before `….10`.
std::vector<fs::path> filesOf(const FolderListing& folder) {
    std::vector<fs::path> files;
    const auto add = [&](const FolderListing& from) {
        for (const std::string& name : from.files | std::views::filter(isEventFile)) {
            files.push_back(from.path / name);
        }
    };
    add(folder);
    const bool hasOwnFile = !files.empty();
    for (const std::string& name : folder.folders) {
        if (isPartOfRun(name, hasOwnFile)) {
            add(listFolder(folder.path / name));
        }
    }
    const auto numbersOf = [](const fs::path& file) {
        return std::pair(startOf(file), parseNumber(split(file.filename().string(), ".").back()).value_or(0));
    };
    std::ranges::stable_sort(files, {}, numbersOf);
    return files;
}

std::vector<FoundRun> find(FolderListing& folder) {
    if (folder.isNamedFile && !folder.files.empty()) {
        const fs::path file = folder.path / *folder.files.begin();
        const std::string start = firstBytesOf(file, headerBytes);
        return (start.size() == headerBytes && isSound(start)) || isEventFile(file.filename())
                   ? std::vector<FoundRun>{{file, writingTimeOf(file)}}
                   : std::vector<FoundRun>();
    }
    FoundRun run{folder.path};
    const std::vector<fs::path> files = filesOf(folder);
    const auto isOwn = [&](const fs::path& file) { return file.parent_path() == folder.path; };
    const auto isWithFirst = [&](const fs::path& file) {
        return file.parent_path() == files.front().parent_path();
    };
    // A lone `train` is a run's name, as Ultralytics gives it.
    if (std::ranges::none_of(files, isOwn) && std::ranges::all_of(files, isWithFirst) &&
        (files.empty() || folder.folders.size() > 1 ||
         listFolder(files.front().parent_path()).files.size() > files.size())) {
        return {};
    }
    for (const fs::path& file : files) {
        run.writtenAt = std::max(run.writtenAt, writingTimeOf(file));
        folder.folders.erase(isOwn(file) ? "" : file.parent_path().filename().string());
    }
    // `add_hparams` writes to a folder that is named for the time.
    std::erase_if(folder.folders, [](const std::string& name) {
        return parseNumber(name) > 1e9 && name.find('.') != std::string::npos;
    });
    return {run};
}

std::unique_ptr<RunSource> open(const FoundRun& run) {
    const bool isFolder = fs::is_directory(run.path);
    return std::make_unique<FileSequence>(
        [path = run.path, isFolder] { return isFolder ? filesOf(listFolder(path)) : std::vector{path}; },
        [path = run.path, isFolder, ranks = std::make_shared<Ranks>()](const fs::path& file) {
            const std::string part =
                isFolder && file.parent_path() != path ? file.parent_path().filename() : "";
            const Strings words = wordsOfName(part);
            return std::make_unique<Reader>(file, words.size() == 1 ? part + "/" : "",
                                            words.size() > 1 ? "/" + words.back() : "", ranks);
        });
}

} // namespace event_files

extern const LogFormat eventFiles{"TensorBoard", event_files::find, event_files::open};

} // namespace lrlab
