using System;
using System.Buffers;
using System.Collections.Generic;
using System.Diagnostics;
using System.Linq;
using System.Net;
using System.Net.Sockets;
using System.Threading;
using System.Threading.Tasks;
using MessagePack;

namespace Footing;

/// <summary>One socket's life: calls out, answers matched by msgid, and notifications. It never reconnects. Its
/// owner calls it under <c>gate</c>, and is called so.</summary>
internal sealed class Connection(string address, FootingOptions options, object gate, Router owner)
{
    private const int Request = 0, Response = 1, Notification = 2, Protocol = 1;
    /// <summary>The most that comes before a call's own bytes.</summary>
    private const int HeaderBytes = 7;

    private readonly Dictionary<uint, Call> pending = [];
    private readonly Stopwatch silence = Stopwatch.StartNew();
    private readonly TaskCompletionSource<FootingException> ended = new(TaskCreationOptions.RunContinuationsAsynchronously);
    private readonly TaskCompletionSource<bool> greeted = new(TaskCreationOptions.RunContinuationsAsynchronously);
    private ArrayBufferWriter<byte> unsent = new();
    private Socket? socket;
    private Timer? heartbeat;
    private uint msgid;
    private bool isWriting = true, isProbing;

    public string Address => address;
    /// <summary>Null until the daemon has answered.</summary>
    public Hello? Hello { get; private set; }
    public bool IsOpen => !ended.Task.IsCompleted;
    public Task<FootingException> Ended => ended.Task;
    /// <summary>False if it ended first.</summary>
    public Task<bool> Greeted => greeted.Task;

    /// <summary>Connects and says hello, all within the time-out.</summary>
    public void Open()
    {
        var hello = HelloCall(options.Timeout);
        hello.OnOutcome = (said, error) =>
        {
            if (error is null && said.Protocol == Protocol) Hello = said;
            else End(error ?? new(ErrorCode.Protocol, $"{address} speaks protocol {said.Protocol}, not {Protocol}"));
            greeted.TrySetResult(Hello is not null);
        };
        Send(hello);
        _ = Task.Run(() => Guard(Read));
        if (options.Heartbeat > TimeSpan.Zero) heartbeat = new Timer(_ => Probe(), null, options.Heartbeat, options.Heartbeat / 2);
    }

    public void Send(Call call)
    {
        int size = HeaderBytes + call.Bytes.Length;
        if (!IsOpen)
            call.Settle(Lost("the connection has ended"));
        // The daemon would end the connection, and every other call with it.
        else if (size > options.MessageBytes)
            call.Settle(new(ErrorCode.Limit, $"{call.Method} takes {size} bytes, of at most {options.MessageBytes} (MessageBytes)"));
        else if (unsent.WrittenCount > options.BacklogBytes)
            call.Settle(new(ErrorCode.Limit, $"more than {options.BacklogBytes} bytes wait to be sent (BacklogBytes)"));
        else
            Enqueue(call);
    }

    public void End(FootingException error)
    {
        if (!ended.TrySetResult(error)) return;
        heartbeat?.Dispose();
        socket?.Dispose();
        owner.Ended(this);
        var unanswered = new FootingException(ErrorCode.Disconnected, error.Message, mayHaveRun: true, error);
        foreach (var call in pending.Values.ToArray()) call.Settle(unanswered);
        pending.Clear();
    }

    private Call<Hello> HelloCall(TimeSpan timeout) =>
        new("hello", null, new HelloRequest { Token = options.Token }, Codecs.Hello, timeout);

    private void Enqueue(Call call)
    {
        msgid = msgid % uint.MaxValue + 1;
        pending[msgid] = call;
        call.Connection = this;
        call.Arm(gate);
        var writer = new MessagePackWriter(unsent);
        writer.WriteArrayHeader(4);
        writer.Write(Request);
        writer.Write(msgid);
        writer.WriteRaw(call.Bytes.Span);
        writer.Flush();
        if (isWriting) return;
        isWriting = true;
        _ = Task.Run(() => Guard(Write));
    }

    private async Task Guard(Func<Task> work)
    {
        try
        {
            await work();
        }
        catch (Exception cause)
        {
            var error = cause is SocketException or ObjectDisposedException
                ? Lost(cause.Message, cause)
                : new(ErrorCode.Protocol, $"{address} doesn't speak Footing's protocol: {cause.Message}", cause: cause);
            lock (gate) End(error);
        }
    }

    private async Task Write()
    {
        while (true)
        {
            ReadOnlyMemory<byte> bytes;
            lock (gate)
            {
                isWriting = unsent.WrittenCount > 0;
                if (!isWriting) return;
                (bytes, unsent) = (unsent.WrittenMemory, new());
            }
            while (!bytes.IsEmpty) bytes = bytes[await socket!.SendAsync(bytes, SocketFlags.None)..];
        }
    }

    private async Task Read()
    {
        var target = FootingOptions.EndPointOf(address);
        var made = target switch
        {
            IPEndPoint => new Socket(target.AddressFamily, SocketType.Stream, ProtocolType.Tcp) { NoDelay = true },
            DnsEndPoint => new Socket(SocketType.Stream, ProtocolType.Tcp) { NoDelay = true },
            _ => new Socket(AddressFamily.Unix, SocketType.Stream, ProtocolType.Unspecified),
        };
        lock (gate)
        {
            socket = made;
            if (!IsOpen) made.Dispose();
        }
        await made.ConnectAsync(target);
        _ = Guard(Write);
        var inbox = new Inbox();
        for (int count; (count = await made.ReceiveAsync(inbox.Room(), SocketFlags.None)) > 0;)
        {
            lock (gate) silence.Restart();
            inbox.Received(count);
            while (inbox.TryTake(out var message)) Take(message);
        }
        lock (gate) End(Lost("the daemon closed the connection"));
    }

    private void Take(ReadOnlyMemory<byte> message)
    {
        var reader = new MessagePackReader(message);
        switch (reader.ReadArrayHeader(), reader.ReadInt32())
        {
            case (4, Response):
                Answer(reader.ReadUInt32(), ref reader);
                break;
            case (3, Notification):
                string? method = reader.ReadString();
                // Those that this version doesn't know are ignored, as the protocol asks.
                WireMap? keys = reader.ReadArrayHeader() == 0 ? null : method switch
                {
                    "positions" => Codecs.PositionsNotification.Read(ref reader),
                    "events" => Codecs.EventsNotification.Read(ref reader),
                    "unsubscribed" => Codecs.UnsubscribedNotification.Read(ref reader),
                    _ => null,
                };
                lock (gate) owner.Streams.Notified(this, keys);
                break;
            default:
                throw new FormatException("a message is neither a response nor a notification");
        }
    }

    private void Answer(uint id, ref MessagePackReader reader)
    {
        var error = reader.TryReadNil() ? null : FootingException.From(Codecs.Refusal.Read(ref reader));
        Call? call;
        lock (gate) pending.TryGetValue(id, out call);
        // A large result takes long, and the game must not wait for it.
        if (error is null) call?.Decode(ref reader);
        lock (gate)
        {
            if (id == 0 && error is not null) End(error);
            if (pending.Remove(id)) call!.Settle(error);
        }
    }

    /// <summary>A host that froze or vanished closes no socket, so only silence shows it.</summary>
    private void Probe()
    {
        lock (gate)
        {
            if (isProbing || Hello is null || silence.Elapsed < options.Heartbeat) return;
            isProbing = true;
            // The daemon may be busy with a call that was given longer than usual.
            var probe = HelloCall(pending.Values.Select(call => call.Timeout).Append(options.Timeout).Max());
            probe.OnOutcome = (_, error) =>
            {
                isProbing = false;
                if (error is not null && silence.Elapsed >= probe.Timeout) End(error);
            };
            Send(probe);
        }
    }

    private FootingException Lost(string why, Exception? cause = null) =>
        new(ErrorCode.Disconnected, $"{address}: {why}", cause: cause);
}
