#pragma once

#include "core/lessons/lesson.h"

#include <QWidget>

class QBoxLayout;
class QLabel;
class QPushButton;
class QScrollArea;

namespace lrlab::ui {

/// A lesson's pages, one at a time.
class LessonPanel : public QWidget {
    Q_OBJECT
public:
    /// `mayLeaveScene` is asked before a page's project is replaced, and `editedProject` for what the student
    /// has made of it.
    LessonPanel(std::function<bool()> mayLeaveScene, std::function<std::optional<Project>()> editedProject);

    void open(Lesson lesson, std::size_t page = 0);
    std::size_t page() const { return page_; }
    /// As a presenter's remote does it: to the page's result if that is yet to come, else to the next page.
    void advance();
    void goBack();

signals:
    void sceneWanted(const lrlab::Scene& scene, bool continues);
    void resetWanted();
    /// The student has gone on from the last page.
    void finished();

private:
    /// What the student has done on a page.
    struct Visit {
        bool revealed = false;
        std::optional<std::size_t> choice;
        std::optional<Project> edited;
    };

    void leaveFor(std::size_t page);
    void showResult();
    void turnTo(std::size_t page);
    void goOn();
    /// `choice` is the student's prediction, if they made one.
    void reveal(std::optional<std::size_t> choice);

    std::function<bool()> mayLeaveScene_;
    std::function<std::optional<Project>()> editedProject_;
    Lesson lesson_;
    std::size_t page_ = 0;
    std::vector<Visit> visits_;
    /// The lesson is being read again for Reset, which starts only this page over.
    bool resetting_ = false;
    QScrollArea* scroller_;
    QLabel* heading_;
    QLabel* title_;
    QLabel* text_;
    QBoxLayout* choiceRows_;
    QList<QPushButton*> choices_;
    QPushButton* reveal_;
    QLabel* verdict_;
    QLabel* result_;
    QLabel* place_;
    QPushButton* back_;
    QPushButton* next_;
};

} // namespace lrlab::ui
