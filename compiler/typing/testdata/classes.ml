(* case: inheritance, ancestors and overriding *)
class point x0 = object (self)
  val mutable x : int = x0
  method x = x
  method move d = x <- d
  method copy = {< x = self#x >}
end
class colored x (c : string) = object
  inherit point x as super
  method! move d = super#move d
  method color = c
end
let p : colored = (new colored 1 "red")#copy
let q = (p :> point)

(* case: methods may call later methods but not see later variables *)
class c = object (self) method a = self#b method b = 1 end
class d = object method a = v val v = 1 end (* ERROR "value v is not defined" *)

(* case: an initial value cannot use the object *)
class c = object val a = 1 val b = a end (* ERROR "instance variable" *)

(* case: a parent's argument cannot use self *)
class c (_ : int) = object method m = 1 end
class d = object (self) inherit c self#m end (* ERROR "self" *)

(* case: virtual members need a virtual class *)
class virtual shape = object method virtual area : int end
class square = object inherit shape end (* ERROR "without a definition" *)

(* case: a virtual class has no instances *)
class virtual shape = object method virtual area : int end
let s = new shape (* ERROR "shape is virtual" *)

(* case: a method named only by the type of self is virtual *)
class c = object (_ : < m : int; .. >) end (* ERROR "calls methods of self that it does not define" *)

(* case: private methods leave the type *)
class c = object (self) method private secret = 1 method m = self#secret end
class d = object (self) inherit c method n = self#secret end
let (_ : < m : int; n : int >) = new d
let _ = (new d)#secret (* ERROR "no method secret" *)

(* case: a private method can be made public *)
[@@@warning "+15"]
class c = object method private m = 1 end
class d = object inherit c method virtual m : int end
let _ = (new d)#m
class e = object (self) method private m = 1 method n = (fun o -> o#m) self end (* WARNING "the way that self is used makes these private" *)

(* case: an override keeps the method's type *)
class c = object method m = 1 end
class d = object inherit c method m = "one" end (* ERROR "string" *)

(* case: override marks are checked *)
class c = object method! m = 1 end (* ERROR "The ! promises to override, but there is no" *)

(* case: unmarked overrides warn *)
[@@@warning "+7+13"]
class c = object val v = 1 method m = v end
class d = object
  inherit c
  val v = 2 (* WARNING "Add ! to its keyword if that is meant" *)
  method m = 2 (* WARNING "Add ! to its keyword if that is meant" *)
end

(* case: one definition in each body *)
class c = object method m = 1 method m = 2 end (* ERROR "This object defines the" *)

(* case: a variable keeps its mutability *)
class c = object val v = 1 end
class d = object inherit c val mutable v = 2 end (* ERROR "cannot be mutable here" *)

(* case: type variables of methods must be parameters *)
class ['a] cell (x : 'a) = object method get = x end
class bad x = object method get = x end (* ERROR "is not a parameter of the class" *)

(* case: a class over a weak variable *)
type 'a box = { mutable contents : 'a }
class ['a] c = let r = { contents = [] } in object method get : 'a list = r.contents end (* ERROR "stands for one type that nothing has fixed yet." *)

(* case: state made after a parameter is not shared *)
type 'a box = { mutable contents : 'a }
class ['a] c () = let r = { contents = [] } in object method get : 'a list = r.contents end
let (_ : int list) = (new c ())#get
let (_ : string list) = (new c ())#get

(* case: an object with mutable state is not generalised *)
let pure = object val v = [] method v = v end
let (_ : int list) = pure#v
let (_ : string list) = pure#v
let o = object val mutable v = [] method get = v method set x = v <- x end
let () = o#set [1]
let () = o#set ["a"] (* ERROR "string" *)

(* case: self cannot be closed *)
class c = object (self) method m = (self : < m : int >)#m end (* ERROR "The type of self must stay open, as subclasses" *)

(* case: self cannot escape *)
type 'a box = { mutable contents : 'a }
let all = { contents = [] }
class c = object (self) initializer all.contents <- [self] end (* ERROR "The type of self would be used outside its class" *)

(* case: self coerces to its class unless it is contravariant *)
class good = object (self) method as_good = (self :> good) end
class bad = object (self : 'a) method eq (_ : 'a) = true method as_bad = (self :> bad) end (* ERROR "cannot be coerced" *)

(* case: binary methods prevent subtyping *)
class base = object (_ : 'a) method eq (_ : 'a) = true end
class derived = object inherit base method more = 1 end
let accepts (_ : #base) = ()
let () = accepts (new derived)
let _ = (new derived : derived :> base) (* ERROR "This coercion needs" *)

(* case: mutually recursive classes *)
class a = object method b = new b end
and b = object method a = new a method n = 1 end
let (_ : int) = (new a)#b#a#b#n

(* case: a group uses each class at one type *)
class ['a] c (x : 'a) = object method x = x end
and d = object method i = new c 1 method s = new c "s" end (* ERROR "string" *)

(* case: a class cannot inherit from itself *)
class c = object inherit c end (* ERROR "is still being defined, so it cannot be used" *)

(* case: a class's let may delay a use of its group *)
class a = let _make () = new a in object end
class b = let make () = new b in let _x = make () in object end (* ERROR "This class would use a class of its own group" *)

(* case: labelled and optional class parameters *)
class c ?(step = 1) ~(name : string) () = object method step = step method name = name end
class named = c ~name:"n"
class stepped = c ~step:2
let (_ : c) = new named ()
let (_ : c) = new stepped ~name:"s" ()
class d = object inherit named end (* ERROR "A class must be given all its arguments to be" *)

(* case: a constraint hides variables and private methods only *)
class type t = object method m : int end
class c : t = object val v = 1 method private p = v method m = 1 end
class d : t = object method m = 1 method n = 2 end (* ERROR "is public, so it must be listed" *)

(* case: a hidden variable is out of scope *)
class c : object end = object val v = 1 end
class d = object inherit c method m = v end (* ERROR "value v is not defined" *)

(* case: class types quantify the variables of their methods *)
class type id = object method id : 'a -> 'a end
class c : id = object method id : 'a. 'a -> 'a = fun x -> x end
let f (o : id) = (o#id 1, o#id "s")

(* case: a signature cannot make a class more general *)
module M : sig class c : 'a -> object end end = struct class c _ = object end end
module N : sig class c : 'a -> object end end = struct class c (_ : int) = object end end (* ERROR "parameter has type" *)

(* case: a signature cannot make a class concrete *)
module M : sig class c : object end end = struct class virtual c = object end end (* ERROR "The class is virtual, and must be declared so" *)

(* case: a signature cannot make a variable mutable *)
module M : sig class c : object val mutable v : int end end = struct class c = object val v = 1 end end (* ERROR "is required to be mutable, and is not" *)

(* case: variance of class parameters *)
class [+'a] source (x : 'a) = object method get = x end
let widen (s : [ `A ] source) = (s :> [ `A | `B ] source)
class [+'a] sink = object method put (_ : 'a) = () end (* ERROR "but the definition makes it" *)

(* case: classes through functors and recursive modules *)
module F (X : sig class c : object method m : int end end) = struct
  class d = object (self) inherit X.c method n = self#m end
end
module D = F (struct class c = object val v = 1 method m = v end end)
let (_ : int) = (new D.d)#n
module rec A : sig class type t = object method b : B.t end end = A
and B : sig class type t = object method a : A.t end end = B
let f (a : A.t) : B.t = a#b#a#b

(* case: two methods with one hash *)
let o = object method azdwbie = 1 method c7diagq = 2 end (* ERROR "same number at run time" *)
class a = object method azdwbie = 1 end
class b = object inherit a method c7diagq = 2 end (* ERROR "same number at run time" *)
(* case: methods of a declared type, through abbreviations *)
class type ['a] cell = object ('self) method get : 'a method map : 'b. ('a -> 'b) -> 'b method copy : 'self end
type 'a cells = 'a list cell
let f (c : int cells) : int list * string * int cells = (c#get, c#map (fun _ -> ""), c#copy#copy)
let g (c : int cells) : string list = c#get (* ERROR "int" *)
let h (c : int cells) = c#put (* ERROR "has no method put" *)
