#include "ui/lab/log_follower.h"

#include "core/base/cause.h"
#include "core/lab/log_cards.h"
#include "ui/base/qt_text.h"

#include <QDeadlineTimer>

namespace lrlab::ui {

using namespace std::chrono_literals;

LogFollower::LogFollower(Lab& lab) : lab_(lab) {
    sinceShown_.start();
    connect(&tick_, &QTimer::timeout, this, &LogFollower::drain);
    connect(&lab, &Lab::runsChanged, this, [this] {
        if (std::ranges::any_of(lab_.runs(), [](const RunEntry& entry) { return entry.log != nullptr; })) {
            tick_.start(0ms);
        }
    });
}

void LogFollower::open(const LogAddress& address) {
    if (const auto log = std::make_shared<LoggedRun>(LogSettings{address}); !follow(log, true)) {
        refuse(address, log->failure());
    }
    emit progressed();
}

const RunEntry* LogFollower::cardAt(const LogAddress& address, const std::string& run) const {
    const auto found = std::ranges::find_if(lab_.runs(), [&](const RunEntry& entry) {
        return entry.log && entry.log->settings.address.path == address.path &&
               entry.log->settings.address.engine == address.engine &&
               entry.log->content().facts().run == run;
    });
    return found == lab_.runs().end() ? nullptr : &*found;
}

void LogFollower::showAgain(int number) {
    if (const RunEntry* card = lab_.runs().entry(number)) {
        setFollowed(*card->log, true);
        lab_.runs().show(number);
        emit opened(number);
    }
}

void LogFollower::refuse(const LogAddress& address, const std::string& failure) {
    emit problem(
        tr("Could not open %1: %2").arg(qt(address.run.empty() ? address.path : address.run), qt(failure)));
}

bool LogFollower::follow(const LogPtr& log, bool isNew) try {
    const LogAddress& address = log->settings.address;
    followings_.push_back(
        {log, address.engine.empty() ? localFeed(address) : remoteFeed(address), !isNew, isNew});
    log->startFollowing();
    tick_.start(0ms);
    return true;
} catch (const std::exception& error) {
    log->stopFollowing(causeOf(error));
    return false;
}

const LogAddress* LogFollower::opening() const {
    const auto found = std::ranges::find(followings_, false, &Following::hasCard);
    return found == followings_.end() ? nullptr : &found->log->settings.address;
}

void LogFollower::stopOpening() {
    std::erase_if(followings_, [](const Following& one) { return !one.hasCard; });
    emit progressed();
}

void LogFollower::setFollowed(LoggedRun& log, bool followed) {
    if (followed != log.isFollowed()) {
        followed ? log.startFollowing() : log.stopFollowing();
    }
    matchCards();
    refresh();
}

void LogFollower::refresh() {
    refreshLogs(lab_.runs());
    hasNews_ = false;
    sinceShown_.start();
    emit lab_.runsChanged();
    emit lab_.updated();
}

void LogFollower::matchCards() {
    std::erase_if(followings_, [this](const Following& one) {
        return one.hasCard && !(one.log->isFollowed() && cardOf(lab_.runs(), *one.log));
    });
    for (const RunEntry& entry : lab_.runs()) {
        if (entry.log && entry.log->isFollowed() &&
            std::ranges::count(followings_, entry.log, &Following::log) == 0) {
            follow(entry.log, false);
        }
    }
}

bool LogFollower::take(Following& following, const LogNews& news) {
    const LogAddress address = following.log->settings.address;
    if (!following.hasCard && (!news.runs.empty() || !news.failure.empty())) {
        afterDraining_.emplace_back([this, address, runs = news.runs, failure = news.failure] {
            runs.empty() ? refuse(address, failure) : emit choiceNeeded(address, runs);
        });
        return false;
    }
    // Not before, since a folder may have gained runs.
    if (const RunEntry* known = following.hasCard ? nullptr : cardAt(address, news.facts.run)) {
        afterDraining_.emplace_back([this, number = known->number] { showAgain(number); });
        return false;
    }
    hasNews_ = true;
    // It was its folder's only run when it was opened.
    if (const std::string& name = following.log->content().facts().run;
        std::ranges::count(news.runs, name, &ListedRun::name) > 0) {
        following.log->settings.address.run = name;
        return false;
    }
    if (following.log->settings.locksPast == true && !news.facts.successor.empty() &&
        following.log->content().facts().successor.empty() && news.share == 1) {
        afterDraining_.emplace_back(
            [this, next = LogAddress{news.facts.successor, "", address.engine}] { open(next); });
    }
    if (const LogPtr other = following.log->take(news)) {
        following = {other, std::move(following.feed), false, true};
    }
    if (!std::exchange(following.hasCard, true)) {
        afterDraining_.emplace_back([this, log = following.log] { addLog(lab_.runs(), log); });
    }
    if (news.share == 1 && std::exchange(following.isNew, false)) {
        afterDraining_.emplace_back([this, log = following.log] {
            refresh();
            if (const RunEntry* card = cardOf(lab_.runs(), *log)) {
                emit opened(card->number);
            }
        });
    }
    return true;
}

void LogFollower::drain() {
    matchCards();
    const QDeadlineTimer budget(8ms);
    std::erase_if(followings_, [&](Following& following) {
        try {
            // Each gets one piece, however long the others took.
            for (std::optional<LogNews> news = following.feed->next(); news;
                 news = budget.hasExpired() ? std::nullopt : following.feed->next()) {
                if (!take(following, *news)) {
                    return true;
                }
            }
            return false;
        } catch (const std::exception& error) {
            following.log->stopFollowing(causeOf(error));
            return true;
        }
    });
    for (const std::function<void()>& act : std::exchange(afterDraining_, {})) {
        act();
    }
    const bool isReading =
        std::ranges::any_of(followings_, [](const Following& one) { return one.log->reading().has_value(); });
    // The results keep up, so that no one turn has much to add, while the views wait for a slower beat.
    hasNews_ |= refreshLogs(lab_.runs());
    if (hasNews_ && (!isReading || sinceShown_.elapsed() > 200)) {
        refresh();
    }
    emit progressed();
    const bool hasLogs =
        std::ranges::any_of(lab_.runs(), [](const RunEntry& entry) { return entry.log != nullptr; });
    hasLogs || !followings_.empty() ? tick_.start(isReading ? 4ms : 200ms) : tick_.stop();
}

} // namespace lrlab::ui
