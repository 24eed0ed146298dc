#pragma once

#include "core/configs/imported.h"
#include "ui/document/document.h"

class QWidget;

namespace lrlab::ui {

class Banner;

/// Opening, importing and saving, with the questions that keep unsaved work from being lost.
class ProjectFiles : public QObject {
    Q_OBJECT
public:
    ProjectFiles(Document& document, Banner& banner, QWidget* window);

    void startNew(Project project);
    /// False when the user keeps the current project.
    bool openExample(const QString& resource);
    /// Opens a project that stays as it is: saving asks for a new name.
    void openCopy(const QString& path);
    void chooseAndOpen();
    /// A file that cannot be opened is reported, and the current project stays.
    bool open(const QString& path);
    void chooseAndImport();
    /// Asks for what is open, and reports a refusal. Returns whether it replaced the project.
    bool import(const std::function<Imported(const ImportOptions&)>& read, const QString& name);
    /// Opens a log, data to train on or a model's script, and treats any other file as `takeSchedule` does.
    void take(const QString& path);
    bool save();
    bool saveAs();
    /// False when the user would rather keep the project open, or it or its runs could not be saved.
    bool offerToSave(const std::function<bool()>& wouldLoseRuns = [] { return false; });
    /// The same, for a project that another is to replace.
    bool mayDiscard() { return mayLeave_(); }
    /// What decides that, with any questions of its own.
    void setLeaving(std::function<bool()> mayLeave) { mayLeave_ = std::move(mayLeave); }
    /// What knows whether another window has the project at a path.
    void setOthersTest(std::function<bool(const QString&)> isOpen) { isOpenElsewhere_ = std::move(isOpen); }

signals:
    /// The user has opened another project, and `replaced` follows.
    void opened();
    /// Another project took the place of the last.
    void replaced();
    /// The project that is about to take this one's place is made from a config or a log.
    void aboutToImport();
    /// From a file of the tool that this export target writes for.
    void imported(const std::string& exportTarget);
    void aboutToSave();
    void saved(const QString& path);
    /// The file that was taken holds a range test.
    void curveFound(const QString& path);
    /// With `wasImported`, its schedule has just become the design.
    void logFound(const QString& path, bool wasImported);
    void lessonFound(const QString& path);
    void dataFound(const lrlab::Spec& data);
    void scriptFound(const QString& path);

protected:
    /// Takes files that are dropped on the window.
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    /// Opens a project, a lesson or a range test, and imports any other file. Unsaved work is asked about
    /// once the file has been read.
    void takeSchedule(const QString& path);
    bool saveTo(const QString& path);
    void announceReplacement(const QString& opening, const Strings& notices);

    Document& document_;
    Banner& banner_;
    QWidget* window_;
    std::function<bool()> mayLeave_ = [this] { return offerToSave(); };
    std::function<bool(const QString&)> isOpenElsewhere_;
};

} // namespace lrlab::ui
