(ns dev.fairing.examples.clojure.greeting
  (:import (dev.fairing.examples.greeting Saying)
           (jakarta.ws.rs DefaultValue GET Path Produces QueryParam)
           (java.util.concurrent.atomic AtomicLong)))

(defn text [name]
  (str "Hello, " name "!"))

(definterface Greeter
  (^dev.fairing.examples.greeting.Saying sayHello [^String name]))

(deftype ^{Path "hello-world"} Greeting [^AtomicLong counter]
  Greeter
  (^{GET true Produces ["application/json"]} sayHello
    [_ ^{QueryParam "name" DefaultValue "Stranger"} name]
    (Saying. (.incrementAndGet counter) (text name))))

(defn greeting []
  (->Greeting (AtomicLong.)))
