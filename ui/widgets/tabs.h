#pragma once

#include <QTabWidget>
#include <functional>

#include "ui/widgets/tab_view.h"

namespace matlens {

/// The window's tabs. Each view is made when it is first needed, so they cost the start nothing.
class Tabs : public QTabWidget {
  Q_OBJECT

 public:
  Tabs();

  /// `name` is what `--view` and lessons call it.
  void add(const QString& name, const QString& title, const QString& purpose,
           std::function<TabView*()> make);

  /// The tab with this name or title, in any letter case.
  Result<int> find(const QString& name) const;
  QString name(int tab) const { return entries_[tab].name; }
  TabView& view(int tab);
  TabView& view(const QString& name) { return view(find(name).value()); }
  TabView& current() { return view(currentIndex()); }

  /// Takes "NAME" or "NAME:TOPIC", brings that view up to date and starts its work. Returns its
  /// tab.
  Result<int> demonstrate(const QString& nameAndTopic);

 private:
  struct Entry {
    QString name;
    std::function<TabView*()> make;
    TabView* view = nullptr;
  };

  std::vector<Entry> entries_;
};

/// Handles events, but no keys or clicks, until the view's work has ended or `goOn` says to stop.
void waitFor(TabView& view, const std::function<bool()>& goOn = {});

}  // namespace matlens
