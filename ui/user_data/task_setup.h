#pragma once

#include "ui/document/document.h"
#include "ui/lab/lab.h"

#include <QDateTime>

namespace lrlab::ui {

class Banner;

/// Brings the user's own data or script into the design, and keeps what the design knows of them up to date.
class TaskSetup : public QObject {
    Q_OBJECT
public:
    TaskSetup(Document& document, Lab& lab, Banner& banner, QWidget* window);

    /// Opens the preview, on this data or else on the design's own.
    void chooseData(const std::optional<Spec>& data = {});
    /// Asks whether and how to run this script, or else the design's own.
    void chooseScript(const QString& path = {});
    /// Has the engine read the data, or run the script, anew.
    void reload();
    /// For a project that has just been opened. Its script is only offered.
    void startOver();

    /// Whether a command must wait for a yes to the script, or for changed files to be read. It is then given
    /// again.
    bool postpones(std::function<void()> command);

    /// The design has a script that the user has not allowed.
    bool awaitsConsent() const;

signals:
    /// The design can now be trained, or is to be trained anew.
    void becameReady();
    void rateWanted();

private:
    void follow();
    void ask();
    void collect();
    void learn(const Spec& subject, const Description& described);
    bool filesHaveChanged() const;
    void noticeChangedFiles();
    void offerScript();
    void offerRemedy();

    Document& document_;
    Lab& lab_;
    Banner& banner_;
    QWidget* window_;
    /// What the last question was about, and which engine had it.
    std::optional<Spec> subject_;
    QString engine_;
    DescribeRequestPtr request_;
    bool lastQuestionFailed_ = false;
    /// Of the subject's file on this computer, at the last question.
    QDateTime modified_;
    /// The change that the banner last told of.
    QDateTime noticed_;
    std::function<void()> postponed_;
};

} // namespace lrlab::ui
