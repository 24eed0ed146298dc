#pragma once

#include "core/export/config_export.h"
#include "ui/document/document.h"

#include <QDateTime>
#include <QTimer>

#include <future>

namespace lrlab::ui {

/// Works out on a thread what a design that is tied to a config would make of it, whenever either changes.
class ConfigWatch : public QObject {
    Q_OBJECT
public:
    struct Outcome {
        PlanPtr design;
        ConfigSource source;
        /// Empty when there is a problem.
        std::optional<ConfigExport> exported;
        std::string problem;
    };

    explicit ConfigWatch(Document& document);

    bool isTied() const { return document_.project().config.has_value(); }
    /// Empty for a command that was pasted.
    QString path() const;
    /// Reads the file now, and throws an InputError if that fails.
    ConfigSource source() const;
    /// The last that was worked out, which may be of the design a moment ago.
    const Outcome& outcome() const { return outcome_; }
    /// Waits until the outcome is that of the design as it is now, for a click that acts on it.
    void catchUp();
    /// Another program has written it since it was last read or saved here.
    bool fileHasChanged() const { return known_ && outcome_.design && *known_ != outcome_.source.bytes; }

    void setPasted(std::string text);
    /// Takes the file as it is now for the one that the user knows.
    void acceptFile();

signals:
    void changed();

private:
    void followDocument();
    void lookAtFile();
    void work();
    void takeOutcome();

    Document& document_;
    std::string pasted_;
    QString watched_;
    std::pair<qint64, QDateTime> stamp_;
    std::optional<std::string> known_;
    Outcome outcome_;
    bool isDue_ = false;
    /// What is under way is for a config that the design is no longer tied to.
    bool isOutdated_ = false;
    std::future<Outcome> work_;
    QTimer tick_;
    QTimer poll_;
};

} // namespace lrlab::ui
