#include "core/base/cause.h"
#include "core/base/input_error.h"
#include "core/base/json.h"
#include "core/client/engine_kinds.h"
#include "core/logs/news_text.h"
#include "ui/base/qt_text.h"
#include "ui/lab/log_feed.h"
#include "ui/lab/saved_engines.h"

#include <QDeadlineTimer>
#include <QProcess>

#include <unistd.h>

namespace lrlab::ui {
namespace {

class RemoteFeed final : public LogFeed {
public:
    explicit RemoteFeed(QString command) : command_(std::move(command)) {
        // With no terminal, nothing on the way can ask for a password there.
        process_.setChildProcessModifier([] { setsid(); });
        start();
    }

    ~RemoteFeed() override { end(); }
    RemoteFeed(const RemoteFeed&) = delete;
    RemoteFeed& operator=(const RemoteFeed&) = delete;

    std::optional<LogNews> next() override {
        if (retry_) {
            if (retry_->hasExpired()) {
                start();
            }
            return std::nullopt;
        }
        while (process_.canReadLine()) {
            // A login shell may print a greeting first.
            const QByteArray line = process_.readLine();
            if (const qsizetype start = line.indexOf(R"({"lrlab_log")"); start >= 0) {
                try {
                    return newsOf(
                        parseJson({line.data() + start, static_cast<std::size_t>(line.size() - start)}));
                } catch (const std::exception& error) {
                    return lost("the other machine's answer cannot be read: " + causeOf(error));
                }
            }
        }
        errors_ = (errors_ + process_.readAllStandardError()).right(400);
        if (process_.state() == QProcess::NotRunning) {
            const QString said = QString::fromUtf8(errors_).simplified();
            return lost(cat("the connection has ended",
                            said.isEmpty() ? "" : cat(", saying “", said.toStdString(), "”")));
        }
        if (process_.bytesAvailable() > static_cast<qint64>(limits::projectBytes)) {
            return lost("the other machine's answer has no end");
        }
        return std::nullopt;
    }

private:
    void start() {
        retry_.reset();
        errors_.clear();
        process_.start("/bin/sh", {"-c", "exec " + command_});
    }

    void end() {
        process_.kill();
        process_.waitForFinished(1000);
    }

    /// It waits longer each time, since a server may shut out who keeps knocking.
    LogNews lost(std::string failure) {
        end();
        retry_.emplace(pause_);
        pause_ = std::min(2 * pause_, std::chrono::seconds(300));
        return {.failure = std::move(failure)};
    }

    QString command_;
    QProcess process_;
    QByteArray errors_;
    /// Set while it waits to connect again.
    std::optional<QDeadlineTimer> retry_;
    std::chrono::seconds pause_{5};
};

} // namespace

std::unique_ptr<LogFeed> remoteFeed(const LogAddress& address) {
    for (const Spec& engine : savedEngines()) {
        if (engine.text("name") == address.engine && hasHost(engine)) {
            return std::make_unique<RemoteFeed>(qt(logFeedCommand(engine, address.path, address.run)));
        }
    }
    throw InputError("", cat("the device menu has no SSH engine named ", quote(address.engine)));
}

} // namespace lrlab::ui
