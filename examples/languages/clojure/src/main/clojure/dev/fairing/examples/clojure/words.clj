(ns dev.fairing.examples.clojure.words
  (:require [clojure.string :as string])
  (:import (jakarta.ws.rs DefaultValue POST Path Produces QueryParam)))

;; A deftype can only have the methods of an interface. Its metadata becomes annotations.
(definterface Counting
  (^java.util.Map tally [^String text ^long least]))

(deftype ^{Path "words"} Words []
  Counting
  (^{POST true Produces ["application/json"]} tally
    [_ text ^{QueryParam "least" DefaultValue "1"} least]
    (->> (re-seq #"\p{L}+" (string/lower-case text))
         frequencies
         (filter #(>= (val %) least))
         (into (sorted-map)))))
