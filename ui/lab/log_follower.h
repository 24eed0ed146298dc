#pragma once

#include "ui/lab/lab.h"
#include "ui/lab/log_feed.h"

namespace lrlab::ui {

/// Opens logs as cards of the lab, and keeps a feed going for each card that is followed.
class LogFollower : public QObject {
    Q_OBJECT
public:
    explicit LogFollower(Lab& lab);

    /// Its card comes with its first news. One that has a card already is shown and followed.
    void open(const LogAddress& address);
    /// The first of those that have no card yet; null for none.
    const LogAddress* opening() const;
    void stopOpening();
    void setFollowed(LoggedRun& log, bool followed);
    /// For when a log's settings have been changed.
    void refresh();

signals:
    /// It has been read to its end for the first time.
    void opened(int number);
    void choiceNeeded(const lrlab::LogAddress& address, const std::vector<lrlab::ListedRun>& runs);
    void problem(const QString& message);
    /// Only the state of the reading, and not the values.
    void progressed();

private:
    struct Following {
        LogPtr log;
        std::unique_ptr<LogFeed> feed;
        bool hasCard = false;
        bool isNew = false;
    };

    /// False, with the reason in the log, when it cannot be started.
    bool follow(const LogPtr& log, bool isNew);
    void matchCards();
    void drain();
    /// False when its feed is to end.
    bool take(Following& following, const LogNews& news);
    /// Null when no card has that run of the address's path.
    const RunEntry* cardAt(const LogAddress& address, const std::string& run) const;
    void showAgain(int number);
    void refuse(const LogAddress& address, const std::string& failure);

    Lab& lab_;
    std::vector<Following> followings_;
    /// What is to be done once the list of feeds is no longer being walked.
    std::vector<std::function<void()>> afterDraining_;
    QTimer tick_;
    QElapsedTimer sinceShown_;
    bool hasNews_ = false;
};

} // namespace lrlab::ui
