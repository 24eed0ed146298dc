#include "core/logs/log_reader.h"
#include "ui/lab/log_feed.h"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

namespace lrlab::ui {
namespace {

class LocalFeed final : public LogFeed {
public:
    explicit LocalFeed(const LogAddress& address)
        : thread_(read, shared_, LogReader(address.path, address.run)) {}

    ~LocalFeed() override {
        std::unique_lock lock(shared_->mutex);
        shared_->isWanted = false;
        shared_->changed.notify_all();
        // A network file system may not answer for minutes.
        const bool hasEnded = shared_->changed.wait_for(lock, std::chrono::milliseconds(100),
                                                        [this] { return shared_->hasEnded; });
        lock.unlock();
        hasEnded ? thread_.join() : thread_.detach();
    }
    LocalFeed(const LocalFeed&) = delete;
    LocalFeed& operator=(const LocalFeed&) = delete;

    std::optional<LogNews> next() override {
        const std::scoped_lock lock(shared_->mutex);
        if (shared_->news.empty()) {
            return std::nullopt;
        }
        LogNews news = std::move(shared_->news.front());
        shared_->news.pop_front();
        shared_->changed.notify_all();
        return news;
    }

private:
    struct Shared {
        std::mutex mutex;
        std::condition_variable changed;
        std::deque<LogNews> news;
        bool isWanted = true;
        bool hasEnded = false;
    };

    static void read(const std::shared_ptr<Shared>& shared, LogReader reader) {
        constexpr std::size_t mostWaiting = 6;
        std::unique_lock lock(shared->mutex);
        while (shared->isWanted) {
            lock.unlock();
            std::optional<LogNews> news = reader.next();
            lock.lock();
            const bool isBehind = news && news->share < 1;
            if (news) {
                shared->news.push_back(std::move(*news));
            }
            if (!isBehind) {
                shared->changed.wait_for(lock, logPollInterval, [&] { return !shared->isWanted; });
            }
            shared->changed.wait(lock,
                                 [&] { return !shared->isWanted || shared->news.size() < mostWaiting; });
        }
        shared->hasEnded = true;
        shared->changed.notify_all();
    }

    std::shared_ptr<Shared> shared_ = std::make_shared<Shared>();
    std::thread thread_;
};

} // namespace

std::unique_ptr<LogFeed> localFeed(const LogAddress& address) { return std::make_unique<LocalFeed>(address); }

} // namespace lrlab::ui
