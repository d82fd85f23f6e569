#pragma once

#include <QTabWidget>
#include <functional>

#include "ui/views/view.h"

namespace matlens {

class RunForm;

/// The window's tabs. Each view is made when it is first needed, so they cost the start nothing.
class Tabs : public QTabWidget {
  Q_OBJECT

 public:
  Tabs(Document& document, RunForm& runForm);

  /// The tab with this name or title, in any letter case.
  Result<int> find(const QString& name) const;
  QString name(int tab) const { return entries_[tab].name; }
  View& view(int tab);
  View& view(const QString& name) { return view(find(name).value()); }
  View& current() { return view(currentIndex()); }

  /// Takes "NAME" or "NAME:TOPIC", brings that view up to date and starts its work. Returns its
  /// tab.
  Result<int> demonstrate(const QString& nameAndTopic);

  /// Offers a file to the tabs that read files, and shows the one that takes it.
  bool offer(const QString& path);

 signals:
  void presentRequested();

 private:
  struct Entry {
    QString name;
    std::function<View*()> make;
    View* view = nullptr;
  };
  void add(const QString& name, const QString& title, const QString& purpose,
           std::function<View*()> make);

  std::vector<Entry> entries_;
};

/// Handles events, but no keys or clicks, until the view's work has ended or `goOn` says to stop.
void waitFor(View& view, const std::function<bool()>& goOn = {});

}  // namespace matlens
