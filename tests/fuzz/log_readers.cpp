#include "tests/fuzz/log_readers.h"

#include "core/base/json.h"
#include "core/import/log_schedule.h"
#include "core/logs/audit.h"
#include "core/logs/file_sequence.h"
#include "core/logs/log_copy.h"
#include "core/logs/log_reader.h"
#include "core/logs/log_table.h"
#include "core/project/edits.h"
#include "tests/fuzz/readers.h"
#include "tests/support/event_records.h"

#include <zlib.h>

#include <sstream>

namespace lrlab::test {
namespace {

std::string mendedEvents(std::string_view bytes) {
    std::string mended;
    while (bytes.size() >= 16 && numberAt<std::uint64_t>(bytes) <= bytes.size() - 16) {
        const auto length = numberAt<std::uint64_t>(bytes);
        mended += eventRecord(bytes.substr(12, length));
        bytes.remove_prefix(length + 16);
    }
    return mended += bytes;
}

std::string mendedFragments(std::string bytes) {
    for (std::size_t at = 7; at + 7 <= bytes.size();) {
        const std::size_t length = numberAt<std::uint16_t>(std::string_view(bytes).substr(at + 4));
        if (at + 7 + length <= bytes.size()) {
            const auto sum = static_cast<std::uint32_t>(
                crc32_z(0, reinterpret_cast<const Bytef*>(&bytes[at + 6]), length + 1));
            bytes.replace(at, sizeof sum, reinterpret_cast<const char*>(&sum), sizeof sum);
        }
        at += 7 + length;
    }
    return bytes;
}

void useLog(LoggedRun& log) {
    static const PlanPtr design = makePlan(starterSchedule());
    log.refresh(20);
    std::ostringstream table;
    writeLogTable(table, log.content(), log.roles());
    log.secondsLeft(1000);
    const LogPtr copy = logOfCopy(parseJson(jsonLine(copyOf(log))));
    require(copy->content().allSeries().size() == log.content().allSeries().size(),
            "a copy has every series");
    try {
        audit(*design, log);
        // A long one takes long, and finds nothing more.
        if (log.result()->steps() < 5000 && log.length() < 5000) {
            importLog(log, {.stepsPerEpoch = 20});
        }
    } catch (const InputError&) {
        return;
    }
}

std::string tryCopy(std::string_view input) try {
    useLog(*logOfCopy(parseJson(input)));
    return {};
} catch (const InputError& error) {
    return error.what();
} catch (const Json::exception& error) {
    return error.what();
}

} // namespace

std::string tryLog(const std::string& reader, std::string_view input, const std::filesystem::path& folder) {
    if (reader == "log-copy") {
        return tryCopy(input);
    }
    static const std::map<std::string, std::string> fileOf{{"log-events", "events.out.tfevents.1"},
                                                           {"log-wandb", "run-1.wandb"},
                                                           {"log-lines", "log.jsonl"},
                                                           {"log-table", "metrics.csv"},
                                                           {"log-state", "trainer_state.json"},
                                                           {"log-metrics", "metrics/loss"},
                                                           {"log-database", "mlflow.db"}};
    std::string bytes(input);
    if (bytes.size() % 2 == 0 && (reader == "log-events" || reader == "log-wandb")) {
        bytes = reader == "log-events" ? mendedEvents(bytes) : mendedFragments(bytes);
    }
    const std::filesystem::path home = folder / "log";
    std::filesystem::remove_all(home);
    if (reader == "log-metrics") {
        appendTo(home / "meta.yaml", "run_name: a\n");
    }
    LogReader source(home, "");
    auto log = std::make_shared<LoggedRun>(LogSettings());
    for (const std::string& half : {bytes.substr(0, bytes.size() / 2), bytes.substr(bytes.size() / 2)}) {
        appendTo(home / fileOf.at(reader), half);
        for (std::optional<LogNews> news = source.next(); news;
             news = news->share < 1 ? source.next() : std::nullopt) {
            const LogPtr other = log->take(*news);
            log = other ? other : log;
            log->refresh(20);
        }
    }
    useLog(*log);
    return log->content().empty() ? "no values: " + log->failure() : "";
}

} // namespace lrlab::test
