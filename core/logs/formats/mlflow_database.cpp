// MLflow's SQLite store, which is only ever read.
#include "core/base/input_error.h"
#include "core/logs/file_tail.h"
#include "core/logs/log_format.h"

#include <sqlite3.h>

#include <algorithm>
#include <functional>
#include <limits>

namespace lrlab {
namespace mlflow_database {

namespace fs = std::filesystem;

/// Open for one look, so that it holds no lock that would hold up the run.
class Database {
public:
    explicit Database(const fs::path& file) : name_(file.filename()) {
        sqlite3* opened = nullptr;
        const int status = sqlite3_open_v2(file.c_str(), &opened, SQLITE_OPEN_READONLY, nullptr);
        database_.reset(opened);
        check(status);
        sqlite3_busy_timeout(opened, 3000);
        // The file may be anyone's, and a view could compute for ever.
        sqlite3_db_config(opened, SQLITE_DBCONFIG_ENABLE_VIEW, 0, nullptr);
        sqlite3_db_config(opened, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, nullptr);
        sqlite3_limit(opened, SQLITE_LIMIT_LENGTH, 1 << 20);
    }

    /// The query may name a run as ?1 and a row as ?2.
    void forEachRow(const char* query, const std::string& run, Step row,
                    const std::function<void(sqlite3_stmt*)>& take) const {
        sqlite3_stmt* prepared = nullptr;
        check(sqlite3_prepare_v2(database_.get(), query, -1, &prepared, nullptr));
        const std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement(prepared, sqlite3_finalize);
        sqlite3_bind_text(prepared, 1, run.c_str(), -1, nullptr);
        sqlite3_bind_int64(prepared, 2, row);
        while (check(sqlite3_step(prepared)) == SQLITE_ROW) {
            take(prepared);
        }
    }

private:
    int check(int status) const {
        if (status != SQLITE_OK && status != SQLITE_ROW && status != SQLITE_DONE) {
            throw InputError(name_,
                             cat("cannot be read as MLflow's database: ", sqlite3_errmsg(database_.get())));
        }
        return status;
    }

    std::string name_;
    std::unique_ptr<sqlite3, int (*)(sqlite3*)> database_{nullptr, sqlite3_close};
};

std::string textOf(sqlite3_stmt* row, int column) {
    const unsigned char* text = sqlite3_column_text(row, column);
    return text ? reinterpret_cast<const char*>(text) : "";
}

double secondsOf(sqlite3_stmt* row, int column) {
    return static_cast<double>(sqlite3_column_int64(row, column)) / 1000;
}

/// It keeps a flag for NaN, and the largest double for an infinity.
double valueOf(sqlite3_stmt* row, int column) {
    const double value = sqlite3_column_double(row, column);
    if (sqlite3_column_int(row, column + 1) != 0) {
        return std::nan("");
    }
    return std::abs(value) == std::numeric_limits<double>::max() ? 2 * value : value;
}

class Source : public RunSource {
public:
    explicit Source(FoundRun run) : run_(std::move(run)) {}

    double read(LogSink& sink) override {
        const std::pair stamps(stampOf(run_.path), stampOf(run_.path.string() + "-wal"));
        if (stamps == readAt_) {
            return 1;
        }
        const Database database(run_.path);
        Step end = 0;
        database.forEachRow("SELECT max(rowid) FROM metrics WHERE run_uuid = ?1", run_.id, 0,
                            [&](sqlite3_stmt* row) { end = sqlite3_column_int64(row, 0); });
        if (end < lastRow_) {
            throw FileReplaced();
        }
        const Step before = lastRow_;
        readRows(database, sink);
        if (lastRow_ > before && lastRow_ < end) {
            return std::min(0.99, static_cast<double>(lastRow_) / static_cast<double>(end));
        }
        database.forEachRow(
            "SELECT status FROM runs WHERE run_uuid = ?1", run_.id, 0, [&](sqlite3_stmt* row) {
                sink.facts().hasEnded = textOf(row, 0) != "RUNNING" && textOf(row, 0) != "SCHEDULED";
            });
        readAt_ = stamps;
        return 1;
    }

private:
    void readRows(const Database& database, LogSink& sink) {
        std::vector<LogPoint> points;
        const auto take = [&](sqlite3_stmt* row) {
            lastRow_ = sqlite3_column_int64(row, 0);
            // The machine's own measures have steps of their own.
            if (const std::string key = textOf(row, 1); !key.starts_with("system/")) {
                points.push_back({sink.seriesNamed(key), sqlite3_column_int64(row, 2), valueOf(row, 4),
                                  secondsOf(row, 3)});
                sink.noteWriting(points.back().time);
            }
        };
        try {
            database.forEachRow("SELECT rowid, key, step, timestamp, value, is_nan FROM metrics "
                                "WHERE run_uuid = ?1 AND rowid > ?2 ORDER BY rowid LIMIT 50000",
                                run_.id, lastRow_, take);
        } catch (const InputError& error) {
            if (lastRow_ == 0) {
                throw;
            }
            sink.note(cat(error.what(), ", after row ", lastRow_, " of its metrics"));
        }
        // Several threads may have written them.
        std::ranges::stable_sort(points, {},
                                 [](const LogPoint& point) { return std::pair(point.time, point.step); });
        for (const LogPoint& point : points) {
            sink.add(point);
        }
    }

    FoundRun run_;
    Step lastRow_ = 0;
    std::pair<std::optional<FileStamp>, std::optional<FileStamp>> readAt_;
};

void addRuns(const fs::path& file, std::vector<FoundRun>& runs) {
    Database(file).forEachRow(
        "SELECT run_uuid, experiments.name, runs.name, coalesce(end_time, start_time) FROM runs "
        "LEFT JOIN experiments USING (experiment_id) WHERE runs.lifecycle_stage = 'active' LIMIT 100000",
        "", 0, [&](sqlite3_stmt* row) {
            const std::string name = textOf(row, textOf(row, 2).empty() ? 0 : 2);
            runs.push_back({file, secondsOf(row, 3), cat(textOf(row, 1), "/", name), textOf(row, 0)});
        });
}

std::vector<FoundRun> find(FolderListing& folder) {
    constexpr std::string_view magic = "SQLite format 3";
    std::vector<FoundRun> runs;
    std::erase_if(folder.files, [&](const std::string& name) {
        const bool mayBe = folder.isNamedFile || name.ends_with(".db") || name.ends_with(".sqlite");
        if (!mayBe || firstBytesOf(folder.path / name, magic.size()) != magic) {
            return false;
        }
        try {
            addRuns(folder.path / name, runs);
        } catch (const InputError&) {
            // Other programs keep databases too.
            if (folder.isNamedFile) {
                throw;
            }
        }
        return true;
    });
    return runs;
}

std::unique_ptr<RunSource> open(const FoundRun& run) { return std::make_unique<Source>(run); }

} // namespace mlflow_database

extern const LogFormat mlflowDatabase{"MLflow", mlflow_database::find, mlflow_database::open};

} // namespace lrlab
