// The words that a cue's score passes over: articles, pronouns, auxiliaries, question words and the
// commonest prepositions and conjunctions. They are indexed like any other, so the lists can
// change.
#pragma once

#include <string_view>

namespace stemdb::storage {

/// Folded, with a space on either side of each. One with an apostrophe counts only beside one.
/// Empty for a language without a list.
inline std::string_view stop_words_of(std::string_view language) {
  if (language == "english" || language == "porter") {
    return " a about after all also am an and any are as at be because been before being both but"
           " by can could did do does doing during each for from had has have having he her here"
           " hers herself him himself his how i if in into is it its itself just me my myself no"
           " nor not of on onto or other our ours ourselves shall she should so some such than"
           " that the their theirs them themselves then there these they this those to too us"
           " very was we were what when where which while who whom whose why with would you your"
           " yours yourself 'd 'll 'm 're 's 't 've aren' couldn' didn' doesn' don' hadn' hasn'"
           " haven' isn' shouldn' wasn' weren' won' wouldn' ";
  }
  if (language == "german") {
    return " aber als am an auch auf aus bei bin bist da das dass dem den der des die du ein eine"
           " einem einen einer eines er es fur habe haben hat hatte ich ihr im in ist mein meine"
           " mich mir mit nach nicht oder sein seine sich sie sind uber um und vom von wann war"
           " waren warum was welche welcher wer werden wie wir wird wo wurde zu zum zur ";
  }
  if (language == "french") {
    return " a ai au aux avec c' ce ces cette comment d' dans de des du elle elles en est et etait"
           " il ils j' je l' la le les leur lui m' ma mais me mes mon n' ne nous on ont ou par pas"
           " pour pourquoi qu' quand que quel quelle qui quoi s' sa se ses sont sur t' tu un une"
           " vous y ";
  }
  if (language == "spanish") {
    return " a al como con cual cuando de del donde el ella ellos en era es esta este fue ha han"
           " la las le lo los me mi no o para pero por que quien se son su sus te tu un una y yo ";
  }
  if (language == "italian") {
    return " a al alla che chi come con cosa da del dell' della di dove e gli ha hanno ho i il in"
           " io l' la le lei lo lui ma mi nel nella non o per perche quale quando si sono su un"
           " una ";
  }
  if (language == "portuguese") {
    return " a ao as com como da das de do dos e ela ele em eu foi mas me na nao no o onde os ou"
           " para por qual quando que quem se seu sua um uma ";
  }
  if (language == "dutch") {
    return " aan als bij dat de die dit een en er hebben heeft het hij hoe ik in is je maar met"
           " mijn naar niet of om op te uit van voor waar waarom wanneer was wat we welke wie ze"
           " zij zijn ";
  }
  if (language == "russian") {
    return " а бы был была были было в во вы где для до его ее же за и из или их к как какой"
           " когда кто ли мы на не но о он она они от по почему с ты у что это я ";
  }
  return {};
}

}  // namespace stemdb::storage
