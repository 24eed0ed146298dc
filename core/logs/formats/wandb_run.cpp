// A run's .wandb file: a header, then messages that are cut to fit blocks, as in LevelDB's log.
#include "core/base/input_error.h"
#include "core/logs/file_sequence.h"
#include "core/logs/json_rows.h"

#include <protozero/pbf_reader.hpp>
#include <zlib.h>

#include <algorithm>
#include <ranges>
#include <utility>

namespace lrlab {
namespace wandb_run {

namespace fs = std::filesystem;
using protozero::pbf_reader;
using protozero::tag_and_type;
using enum protozero::pbf_wire_type;

constexpr std::string_view magic = ":W&B";
/// Of the file, and of each fragment: a CRC-32, a length and a type.
constexpr std::size_t headerBytes = 7;
constexpr std::size_t blockBytes = 32'768;

enum class Fragment : std::uint8_t { Whole = 1, First, Middle, Last };

/// Adds a HistoryItem's values to the row.
void addItem(pbf_reader item, LogRow& row) {
    Strings keys;
    LogRow values;
    while (item.next()) {
        switch (item.tag_and_type()) {
        case tag_and_type(1, length_delimited):
        case tag_and_type(2, length_delimited): keys.push_back(item.get_string()); break;
        case tag_and_type(5, varint): values = {{"", static_cast<double>(item.get_sint64())}}; break;
        case tag_and_type(6, fixed64): values = {{"", item.get_double()}}; break;
        case tag_and_type(8, length_delimited):
        case tag_and_type(16, length_delimited): values = readJsonRows(item.get_string()).outer; break;
        default: item.skip();
        }
    }
    for (LogCell& value : values) {
        value.name = cat(join(keys, "/"), value.name.empty() ? "" : "/", value.name);
        row.push_back(std::move(value));
    }
}

LogRow rowOf(pbf_reader history) {
    LogRow row;
    while (history.next()) {
        switch (history.tag_and_type()) {
        case tag_and_type(1, length_delimited): addItem(history.get_message(), row); break;
        case tag_and_type(2, length_delimited): {
            pbf_reader step = history.get_message();
            row.push_back({"_step", step.next(1, varint) ? static_cast<double>(step.get_int64()) : 0});
            break;
        }
        default: history.skip();
        }
    }
    // An image, a table or a histogram has a type, and numbers that measure nothing.
    constexpr std::string_view typeKey = "/_type";
    for (const LogCell& cell : LogRow(row)) {
        if (cell.name.ends_with(typeKey)) {
            const std::string owner = cell.name.substr(0, cell.name.size() - typeKey.size() + 1);
            std::erase_if(row, [&](const LogCell& other) { return other.name.starts_with(owner); });
        }
    }
    return row;
}

class Reader : public FileReader {
public:
    Reader(fs::path path, std::shared_ptr<LogRows> rows)
        : FileReader(std::move(path)), rows_(std::move(rows)) {}

    void readPiece(LogSink& sink) override { readUpTo(FileTail::pieceBytes, sink); }

    void readUpTo(std::size_t most, LogSink& sink) {
        const std::string bytes = tail_.peek(most);
        std::size_t at = tail_.offset() == 0 && bytes.size() >= headerBytes ? headerBytes : 0;
        while (at + headerBytes <= bytes.size()) {
            const std::string_view rest = std::string_view(bytes).substr(at);
            const std::size_t inBlock = blockBytes - (tail_.offset() + at) % blockBytes;
            const std::size_t size = headerBytes + numberAt<std::uint16_t>(rest.substr(4));
            if (inBlock < headerBytes) {
                at += inBlock;
            } else if (std::min(size, inBlock) > rest.size()) {
                break;
            } else if (size <= inBlock && takeFragment(rest.substr(0, size), sink)) {
                at += size;
            } else {
                if (!isUnwritten(rest, std::min(size, inBlock))) {
                    noteDamage(sink, cat("byte ", grouped(tail_.offset() + at)),
                               "a record is damaged, so the rest of its block of 32 kB is left out");
                    message_.reset();
                    at += inBlock <= rest.size() ? inBlock : 0;
                }
                if (at + rest.size() == bytes.size()) {
                    break;
                }
            }
        }
        tail_.consume(bytes, at);
    }

    /// Empty unless the user or the server gave it one.
    const std::string& runName() const { return runName_; }

private:
    bool takeFragment(std::string_view fragment, LogSink& sink) {
        const std::string_view summed = fragment.substr(headerBytes - 1);
        if (crc32_z(0, reinterpret_cast<const Bytef*>(summed.data()), summed.size()) !=
            numberAt<std::uint32_t>(fragment)) {
            return false;
        }
        const auto type = numberAt<Fragment>(summed);
        if (type == Fragment::Whole || type == Fragment::First) {
            message_.emplace();
        }
        if (message_ && message_->append(summed.substr(1)).size() > limits::messageBytes) {
            message_.reset();
        }
        return !message_ || (type != Fragment::Whole && type != Fragment::Last) ||
               takeRecord(*std::exchange(message_, {}), sink);
    }

    bool takeRecord(const std::string& bytes, LogSink& sink) try {
        for (pbf_reader record(bytes); record.next();) {
            switch (record.tag_and_type()) {
            case tag_and_type(2, length_delimited): takeRow(rowOf(record.get_message()), sink); break;
            case tag_and_type(17, length_delimited):
                if (pbf_reader run = record.get_message(); run.next(8, length_delimited)) {
                    runName_ = run.get_string();
                }
                break;
            case tag_and_type(18, length_delimited): sink.facts().hasEnded = true; [[fallthrough]];
            default: record.skip();
            }
        }
        return true;
    } catch (const protozero::exception&) {
        return false;
    }

    void takeRow(const LogRow& row, LogSink& sink) try {
        sink.facts().hasEnded = false;
        rows_->add(row, sink);
    } catch (const InputError& error) {
        noteDamage(sink, "a row", cat(error.what(), ", so it is left out"));
    }

    /// Shared by the parts of a run that was resumed.
    std::shared_ptr<LogRows> rows_;
    /// Empty while its start is lost.
    std::optional<std::string> message_;
    std::string runName_;
};

std::vector<FoundRun> find(FolderListing& folder) {
    std::vector<FoundRun> runs;
    for (const std::string& name : folder.files) {
        const fs::path file = folder.path / name;
        if (name.ends_with(".wandb") || (folder.isNamedFile && firstBytesOf(file, magic.size()) == magic)) {
            Reader reader(file, std::make_shared<LogRows>());
            LogSink unused;
            reader.readUpTo(blockBytes, unused);
            const std::string id = file.stem().string().substr(name.starts_with("run-") ? 4 : 0);
            runs.push_back({file, writingTimeOf(file), reader.runName().empty() ? id : reader.runName(), id});
        }
    }
    if (!runs.empty()) {
        folder = {folder.path};
    }
    return runs;
}

/// Each resumption has a folder of its own, whose name has its date and ends in the run's id.
std::vector<fs::path> partsOf(const FoundRun& run) {
    const fs::path home = run.path.parent_path().parent_path();
    std::map<std::string, fs::path> byDate;
    for (const std::string& name : listFolder(home).folders) {
        if (const std::size_t date = name.find("run-");
            date != std::string::npos && name.ends_with("-" + run.id)) {
            byDate[name.substr(date)] = home / name / run.path.filename();
        }
    }
    std::vector<fs::path> parts;
    std::ranges::copy(byDate | std::views::values, std::back_inserter(parts));
    return std::ranges::count(parts, run.path) > 0 ? parts : std::vector{run.path};
}

std::unique_ptr<RunSource> open(const FoundRun& run) {
    return std::make_unique<FileSequence>([run] { return partsOf(run); },
                                          [rows = std::make_shared<LogRows>()](const fs::path& file) {
                                              return std::make_unique<Reader>(file, rows);
                                          });
}

} // namespace wandb_run

extern const LogFormat wandbRun{"W&B", wandb_run::find, wandb_run::open};

} // namespace lrlab
